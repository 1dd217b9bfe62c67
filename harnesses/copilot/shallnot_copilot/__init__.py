"""shallnot's end-of-turn hook for GitHub Copilot: the CLI, the cloud agent and VS Code."""

import json
from collections.abc import Iterator

lazy from shallnot.api import Harness, Moment, Setup, hookimpl
lazy from shallnot.api.harnesses import (
    HARNESS_TIMEOUT,
    NOT_INSTALLED,
    HookFile,
    hook_line,
    portable_answer,
    read_event,
)

# The CLI shows a progress line, and VS Code a system message.
MISSING = {"type": "progress", "message": NOT_INSTALLED, "systemMessage": NOT_INSTALLED}


def entry(moment: Moment) -> dict[str, object]:
    otherwise, fallback = None, "exit 0"
    if moment is Moment.STOP:
        otherwise, fallback = MISSING, f"echo '{json.dumps(MISSING)}'"
    return {
        "type": "command",
        "bash": hook_line("copilot", moment, otherwise),
        # Windows PowerShell has no `||`.
        "powershell": f"try {{ shallnot hook copilot-{moment} }} catch {{ {fallback} }}",
        "timeoutSec": HARNESS_TIMEOUT,
    }


HOOKS = HookFile(
    path=".github/hooks/shallnot.json",
    entry=entry,
    events=("sessionStart", "userPromptSubmitted", "agentStop"),
    grouped=False,
    version=1,
)
STEPS = (
    "Trust this folder in Copilot CLI. For `copilot -p`, set GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS=true.",
    "For Copilot's cloud agent, install shallnot in .github/workflows/copilot-setup-steps.yml.",
)


@hookimpl
def shallnot_harnesses() -> Iterator[Harness]:
    yield Harness(
        name="copilot",
        title="GitHub Copilot",
        variables=("COPILOT_*",),
        read_event=read_event,
        write_answer=portable_answer,
        install=lambda project: Setup(edits=(HOOKS.edit(),), steps=STEPS),
        installed_commands=HOOKS.commands,
        signs=(
            ".github/agents",
            ".github/copilot-instructions.md",
            ".github/hooks",
            ".github/instructions",
            ".github/prompts",
            ".github/skills",
            ".github/workflows/copilot-setup-steps.yml",
        ),
    )
