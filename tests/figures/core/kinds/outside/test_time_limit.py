from proofplate.subprocesses import run_isolated


def test_a_reader_is_stopped_for_the_time_it_works_and_not_the_time_it_waits(tmp_path):
    script = tmp_path / "reader.py"
    script.write_text("import sys, time\ntime.sleep(1.2)\nprint(sys.argv[1], sys.stdin.read())")
    assert run_isolated(script, [7], b"read", 1).stdout == b"[7] read\n"
    script.write_text(
        "import resource\nresource.setrlimit(resource.RLIMIT_CORE, (0, 0))\nwhile 1: 0"
    )
    assert run_isolated(script, [], b"", 1) is None
