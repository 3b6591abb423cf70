"""Every check rejects its stub and its plausible mistakes, and accepts the folded solution."""

import pytest
from nbformat.v4 import new_code_cell

from course.exercises import BLANK, CORRECT, WRONG
from course.refresh import PATHS, execute
from tests.course.lessons import exercises, read

# Runs in the lesson's own kernel, where an answer sees what the reader's would.
TRY_MISTAKES = """
assert {check}.mistakes, "list a plausible Mistake"
for _mistake in {check}.mistakes:
    assert _mistake.right in {solution!r}, f"the solution does not contain {{_mistake.right!r}}"
    print("must say:", _mistake.reply)
    exec({solution!r}.replace(_mistake.right, _mistake.wrong) + {call!r}, dict(globals()))
"""


def verdicts(cell):
    texts = [output.get("data", {}).get("text/plain", "") for output in cell.outputs]
    return [text for text in texts if text.startswith((CORRECT, WRONG, BLANK))]


@pytest.mark.parametrize(
    "path", [path for path in PATHS if exercises(read(path))], ids=lambda path: path.stem
)
def test_checks_tell_right_from_wrong(path):
    notebook, trials = read(path), []
    for exercise in reversed(exercises(notebook)):
        check, solution, call = exercise.check, exercise.solution, exercise.call
        mistaken = new_code_cell(TRY_MISTAKES.format(check=check, solution=solution, call=call))
        solved = new_code_cell(solution + call)
        trials.append((check, notebook.cells[exercise.index], mistaken, solved))
        notebook.cells[exercise.index + 1 : exercise.index + 1] = [mistaken, solved]

    execute(notebook)  # to the end, so solving an exercise breaks nothing below it

    for check, stub, mistaken, solved in trials:
        (unsolved,), (accepted,) = verdicts(stub), verdicts(solved)
        assert not unsolved.startswith(CORRECT), f"{check} accepts the stub"
        assert "not of the kind" not in unsolved, f"{check} trips over the stub"
        assert accepted.startswith(CORRECT), f"{check} rejects the solution: {accepted}"
        printed = "".join(output.get("text", "") for output in mistaken.outputs).splitlines()
        replies = [line[10:] for line in printed if line.startswith("must say: ")]
        for reply, verdict in zip(replies, verdicts(mistaken), strict=True):
            assert verdict.startswith(WRONG), f"{check} misses the mistake about {reply!r}"
            assert reply in verdict, check
