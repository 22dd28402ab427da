def test_the_demo_judges_audits_and_reports_with_no_key_whatever_the_project_file_names(cli, project):
    (project / "graph-engine.yaml").write_text("model: paid\nsample: 3\nweight: spend\n")
    demo = cli("demo", "--json").data
    assert (demo["conversations"], list(demo["models"])) == (42, ["embedded"])
    assert all(demo["states"].values())
    assert demo["expected_states"]["matched"] >= 0.7 * demo["expected_states"]["labelled"]
    assert demo["audits"]["model_success"]["status"] == "audited"
    report, diff = ((project / page).read_text() for page in demo["reports"])
    assert f"corrected {demo['audits']['model_success']['corrected']:.1%}" in report
    assert "support_outcomes@1" in diff and demo["graph"]["version"] == 3
    assert {audit["corrected"] is None for audit in demo["audits"].values()} == {False}

    (project / "graph-engine.yaml").unlink()
    shown = cli("runs", "show")
    first_screen = " ".join(shown.stdout.split())
    assert first_screen.startswith("The agent succeeded in about") and shown.stderr == ""
    assert [first_screen.count(words) for words in ("no severity", "`right_outcome`", "at most")] == [1, 1, 1]

    cli("demo", "--copy", "mine")
    own = cli("run", "support_outcomes@3", "mine/conversations.jsonl", "--json")
    assert {audit["status"] for audit in own.data["audits"].values()} == {"not audited"}


def test_the_example_is_copied_but_never_over_a_folder(cli, project):
    assert cli("demo", "--copy", "mine").status == 0
    assert (project / "mine/conversations.jsonl").is_file()
    assert cli("demo", "--copy", "mine").status == 2
