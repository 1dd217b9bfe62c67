"""The action's main step. Its inputs come through the environment, and no shell sees them."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path
from typing import Any

NO_VERDICT = 2
ACCEPT_ALL = "--accept-changes"
TEMPORARY = Path(os.environ["RUNNER_TEMP"])
#: The report of the run in which the label was set. Other steps keep it in the cache between runs.
ACCEPTED = TEMPORARY / "shallnot-accepted.json"
#: The project's tests must not inherit it.
TOKEN = os.environ.pop("SHALLNOT_TOKEN", "")


def main() -> int:
    report = Path(os.environ["SHALLNOT_JSON_REPORT"] or "shallnot-report.json").absolute()
    summary = TEMPORARY / "shallnot.md"
    event = read_event()
    try:
        outputs = [f"--json-out={report}", f"--markdown-out={summary}", "--github-annotations"]
        code = subprocess.call([sys.executable, "-I", "-m", "shallnot", *arguments(event), *outputs])
    except ValueError as error:
        print(f"shallnot: error: {error}", file=sys.stderr)
        code = NO_VERDICT

    if not (code in (0, 1) and report.exists() and summary.exists()):
        append("GITHUB_STEP_SUMMARY", "## shallnot: no verdict\n\nThe log says why.\n")
        append("GITHUB_OUTPUT", f"exit-code={NO_VERDICT}\njson-report=\n")
        return NO_VERDICT
    append("GITHUB_STEP_SUMMARY", summary.read_text("utf-8"))
    append("GITHUB_OUTPUT", f"exit-code={code}\n")
    if str(report).isprintable():
        append("GITHUB_OUTPUT", f"json-report={report}\n")
    if sets_the_label(event):
        shutil.copy(report, ACCEPTED)
        append("GITHUB_OUTPUT", "accepted=true\n")
    return code


def arguments(event: Any) -> list[str]:
    command = os.environ["SHALLNOT_COMMAND"]
    if command not in ("check", "gate", "replay"):
        raise ValueError("the input `command` must be check, gate or replay")
    found = [
        command,
        f"--commit={os.environ.get('GITHUB_SHA', '')}",
        *shlex.split(os.environ["SHALLNOT_ARGS"]),
    ]
    since = os.environ["SHALLNOT_SINCE"]
    # This event checks out the base unless it is told otherwise, so even a given ref needs the check of HEAD.
    if not since or os.environ.get("GITHUB_EVENT_NAME") == "pull_request_target":
        own_base = base_of(event)
        since = since or own_base
    if since and since != "none":
        found.append(f"--since={fetched(since)}")
    return [*found, *acceptance(event)]


def base_of(event: Any) -> str:
    """The commit to compare with, or nothing for an event that has none."""
    if group := event.get("merge_group"):
        require_in_head(group["head_sha"], "the merge group")
        return str(group["base_sha"])
    pull_request = event.get("pull_request")
    if not pull_request:
        return ""
    head = pull_request["head"]["sha"]
    # A shallow clone hides a commit's parents from all but its own text.
    parents = re.findall(r"(?m)^parent (\w+)$", git("cat-file", "commit", "HEAD").partition("\n\n")[0])
    if parents[1:] == [head]:
        # GitHub merges into the branch as it is now, and the event's base may be older.
        return str(parents[0])
    require_in_head(head, "the pull request")
    return str(pull_request["base"]["sha"])


def require_in_head(commit: str, what: str) -> None:
    if git("rev-parse", "HEAD") != commit and git("merge-base", fetched(commit), "HEAD") != commit:
        raise ValueError(
            f"the checkout does not hold {what}, so there is nothing to judge; check out {commit}"
        )


def acceptance(event: Any) -> list[str]:
    if group := event.get("merge_group"):
        # A pull request enters the queue only after its own run, which held the label to its changes.
        return [ACCEPT_ALL] if has_the_label(queued_pull_request(group)) else []
    if sets_the_label(event):
        return [ACCEPT_ALL]
    if not has_the_label(event.get("pull_request") or {}):
        return []
    print("shallnot: the label accepts the changes that stood when it was set. For others, set it again.")
    if ACCEPTED.exists():
        return [f"--accept-changes-in={ACCEPTED}"]
    return []


def sets_the_label(event: Any) -> bool:
    if event.get("action") == "labeled":
        return bool(event["label"]["name"] == os.environ["SHALLNOT_ACCEPT_LABEL"])
    return event.get("action") == "opened" and has_the_label(event.get("pull_request") or {})


def has_the_label(pull_request: Any) -> bool:
    return any(
        label["name"] == os.environ["SHALLNOT_ACCEPT_LABEL"] for label in pull_request.get("labels", ())
    )


def queued_pull_request(group: Any) -> Any:
    """The event of a merge group has no labels, but the name of its branch has the pull request's number."""
    number = re.search(r"/pr-(\d+)-\w+$", group.get("head_ref", ""))
    if not (number and TOKEN and "GITHUB_API_URL" in os.environ):
        return {}
    url = f"{os.environ['GITHUB_API_URL']}/repos/{os.environ['GITHUB_REPOSITORY']}/pulls/{number[1]}"
    request = urllib.request.Request(url, headers={"Authorization": f"Bearer {TOKEN}"})
    try:
        with urllib.request.urlopen(request, timeout=30) as response:
            return json.load(response)
    except OSError as error:
        print(
            f"shallnot: cannot read the labels ({error}); the job needs `pull-requests: read`",
            file=sys.stderr,
        )
        return {}


def read_event() -> Any:
    path = os.environ.get("GITHUB_EVENT_PATH")
    if not path:
        return {}
    return json.loads(Path(path).read_bytes())


def fetched(ref: str) -> str:
    """A name for the ref, with enough history to find where `HEAD` left it."""
    if git("merge-base", "--end-of-options", ref, "HEAD"):
        return ref
    options = ["--no-tags"]
    if git("rev-parse", "--is-shallow-repository") == "true":
        options.append("--unshallow")
    git(
        "fetch", *options, "--end-of-options", "origin", ref.removeprefix("origin/"), git("rev-parse", "HEAD")
    )
    return git("rev-parse", "--verify", "--quiet", "FETCH_HEAD") or ref


def git(*given: str) -> str:
    done = subprocess.run(["git", *given], stdout=subprocess.PIPE, text=True, errors="replace", check=False)
    return done.stdout.strip()


def append(variable: str, text: str) -> None:
    with open(os.environ[variable], "a", encoding="utf-8") as file:
        file.write(text)


if __name__ == "__main__":
    sys.exit(main())
