"""Browser suites, which no package holds, so each is a commit of a public repository."""

import re
import shutil
import subprocess
from pathlib import Path

from tests.benchmark.hollow.language import REFERENCE, Language, PublicSuite

_FOLDERS = {
    "sveltejs/kit": ["packages/kit/test/utils.js", "packages/kit/test/apps/*/test/*test.js"],
    "siemens/ix": ["packages/core/src/components/*/test*/*.ts", "packages/core/src/tests/*.ts"],
    "facebook/lexical": ["packages/lexical-playground/__tests__/*.mjs"],
}
# The calls with which these suites assert, the matchers after them, and the waits that fail on a wrong page.
_ASSERTS = re.compile(
    r"\b(?:assert\w*(?:\.\w+)*|expect(?:\.\w+)?)(?=\s*[(<.])|(?<=\.)to[A-Z]\w*(?=[(<])"
    r"|\bwaitFor(?:Selector|URL|Function|Event|Request|Response|Navigation)?(?=\()"
)


def fetch(suite: PublicSuite, folder: Path) -> None:
    def git(*arguments: str) -> None:
        subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True)

    git("clone", "--no-checkout", "--filter=blob:none", f"https://github.com/{suite.name}", ".")
    git("checkout", suite.version, "--", *_FOLDERS[suite.name])
    shutil.rmtree(folder / ".git")


def tag(path: str, text: str) -> str:
    return re.sub(r"""(?<![.\w])(?:test|regressionTest)\(\s*["'`]""", rf"\g<0>[verifies {REFERENCE}] ", text)


def strip(path: str, text: str) -> str:
    """Each assertion becomes a call of a function that does nothing, with the same operands."""
    return re.sub(r"\bthrow new Error\b", "void new Error", _ASSERTS.sub("gone", text))


LANGUAGE = Language(
    suites=(
        PublicSuite(name="sveltejs/kit", version="dd672cba7f8c"),
        PublicSuite(name="siemens/ix", version="b11a961623ed"),
        PublicSuite(name="facebook/lexical", version="cfcd3c407b8f"),
    ),
    fetch=fetch,
    takes=lambda path: path.endswith((".js", ".mjs", ".ts")),
    tag=tag,
    strip=strip,
)
