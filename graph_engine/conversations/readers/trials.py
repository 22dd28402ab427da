"""The result files of tau-bench, tau2-bench and Inspect, which play each task several times."""

import re
from dataclasses import replace
from typing import Any

from graph_engine.conversations.account import Entry, Fate
from graph_engine.conversations.readers.dialects import as_conversation
from graph_engine.conversations.readers.disk_groups import DiskGroups
from graph_engine.conversations.readers.mapping import FieldMap
from graph_engine.conversations.readers.notes import Notes
from graph_engine.conversations.readers.reader import Found, Reader, Record
from graph_engine.conversations.transcript import Conversation
from graph_engine.conversations.values import as_list, as_name, as_object, as_text
from graph_engine.errors import Location, refuse

_STOP_MARKER = re.compile(r"###(?:STOP|TRANSFER|OUT-OF-SCOPE)###")
_UNSEEN = Entry(Fate.LEFT_OUT, "messages left out, as stop markers or the customer's own use of tools")


class TrialReader(Reader):
    """Trials of one task are alike, so they are marked as one cluster, or intervals would be too narrow."""

    def __init__(self, fields: FieldMap, notes: Notes) -> None:
        self._fields, self._notes = fields, notes
        self._trials: DiskGroups[Conversation] = DiskGroups()
        self._tasks: DiskGroups[None] = DiskGroups()
        self._count = 0

    def take(self, record: Record, place: Location) -> Found | None:
        if "messages" in self._fields.columns or not (result := _from_trial(record)):
            return None
        trial = as_conversation(result, self._fields, self._notes, place)
        unseen = len(as_list(record.get("traj") or record["messages"])) - len(result["messages"])
        trial = replace(trial, account={**trial.account, _UNSEEN: unseen})
        self._count += 1
        self._trials.add(str(self._count), trial)
        self._tasks.add(_task(trial), None)
        return ()

    def finish(self) -> Found:
        repeats = sum(1 for _ in self._tasks) < self._count
        for _, trial in self._trials:
            cluster = {"sample.cluster": _task(trial)} if repeats else {}
            yield replace(trial, metadata={**cluster, **trial.metadata})

    def close(self) -> None:
        self._trials.close()
        self._tasks.close()


def _task(trial: Conversation) -> str:
    return "/".join(filter(None, [trial.business, as_text(trial.metadata.get("task_id")) or trial.id]))


def _from_trial(record: Record) -> Record | None:
    """None if the record is not a trial. The task and its checks are answers, so only the reward is kept."""
    if "traj" in record:
        task, trial = record.get("task_id"), record.get("trial", 0)
        name = None if task is None else f"{as_name(task, 'task_id')}-{trial}"
        kept = {key: value for key, value in record.items() if key not in ("traj", "info")}
        return {"id": name} | kept | {"messages": _exchanged(record["traj"])}
    if record.keys() >= {"task_id", "messages"} and record.keys() & {"reward_info", "termination_reason"}:
        kept = {key: value for key, value in record.items() if not isinstance(value, dict | list)}
        kept.pop("policy", None)
        domain = as_object(as_object(record.get("info")).get("environment_info")).get("domain_name")
        reward = as_object(record.get("reward_info")).get("reward")
        return {"business": domain, "reward": reward} | kept | {"messages": _exchanged(record["messages"])}
    if record.keys() >= {"eval", "epoch", "messages"}:
        task, epoch = as_name(record.get("id"), "id"), record["epoch"]
        kept = {"task_id": task, "epoch": epoch, "metadata": record.get("metadata")}
        return (
            {"id": f"{task}-{epoch}"} | kept | {"messages": _exchanged(record["messages"], simulated=False)}
        )
    return None


def _exchanged(messages: Any, simulated: bool = True) -> list[Any]:
    """What passed between the customer and the agent."""
    exchanged = []
    for message in as_list(messages):
        match message:
            case {"role": "tool", "requestor": "user"}:  # The customer's own device, unseen by the agent.
                continue
            case {"role": "tool"}:
                exchanged.append({"tool_call_id": message.get("id")} | message)
            case {"role": "user"} if simulated:
                text = as_text(message.get("content"))
                text = _STOP_MARKER.sub("", text).strip() if _STOP_MARKER.search(text) else text
                exchanged += [{"role": "user", "content": text}] if text else []
            case _:
                exchanged.append(message)
    if not exchanged:
        message = "this trial crashed before its first turn, and skipping it drops a failure from the rates"
        raise refuse(message, "run the trial again")
    return exchanged
