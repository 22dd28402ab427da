"""What prompts are sent to. Each way of reaching a chat model implements this."""

from typing import Any, Protocol, TypeVar

from pydantic import BaseModel

from graph_engine.models.budget import Budget
from graph_engine.models.settings import EndpointSettings, Prompt
from graph_engine.models.usage import Usage

T = TypeVar("T", bound=BaseModel)


class Chat(Protocol):
    budget: Budget

    @property
    def settings(self) -> EndpointSettings | None:
        """None for a user's own object."""

    @property
    def identity(self) -> str:
        """A fingerprint of all that can change a reply, besides the prompt."""

    @property
    def concurrency(self) -> int: ...

    @property
    def usage(self) -> Usage: ...

    @property
    def input_price(self) -> float | None:
        """Dollars per million tokens, where the user gave them."""

    def describe(self) -> dict[str, Any]:
        """What the identity is made of, with the model's name under `model`. It is safe to store."""

    def cost(self, input_tokens: int, output_tokens: int) -> float | None:
        """Dollars for one call. None where the price is not known."""

    def check(self) -> None:
        """Raise `InputError` for what would fail every call, such as a missing key. No call is made."""

    async def complete(self, prompt: Prompt, schema: type[T]) -> T:
        """`CallFailed` spoils this call alone; `RunStopped` spoils all that follow."""

    async def aclose(self) -> None: ...
