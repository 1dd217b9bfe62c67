"""One logical project, written out for any runner and spec format, and for OpenFastTrace."""

import json
import re
from dataclasses import dataclass
from xml.sax.saxutils import quoteattr

#: Requirements, and files of ten tests each. Every other test is tagged.
SIZES = {"small": (30, 10), "medium": (1000, 1000), "large": (10_000, 10_000)}
STATEMENT = "WHEN order {} is placed with a valid card THE SYSTEM SHALL charge it once and send a receipt."


@dataclass
class Runner:
    path: str
    head: str
    tagged: str
    plain: str
    body: str
    tail: str
    results: str


_CALLS = """{{
    {declare} order = place({n}, "card", 3);
    order.add("book", 12);
    order.add("pen", 2);
    {declare} receipt = charge(order);
    {check}(receipt.total, 14);
    {check}(receipt.count, 1);
}}"""
_JAVASCRIPT = re.sub(r"\{check\}\((.*), ", r"expect(\1).toBe(", _CALLS.replace("{declare}", "const")) + ");\n"
RUNNERS = {
    "pytest": Runner(
        "tests/d{d}/test_f{f}.py",
        "import pytest\n\nfrom shop import charge, place\n",
        '\n\n@pytest.mark.verifies("{ref}")\ndef test_order_{n}():\n',
        "\n\ndef test_order_{n}():\n",
        '    order = place({n}, "card", count=3)\n    order.add("book", 12)\n    order.add("pen", 2)\n'
        "    receipt = charge(order)\n    assert receipt.total == 14\n    assert receipt.count == 1\n",
        "",
        "results.xml",
    ),
    **{
        name: Runner(
            f"tests/d{{d}}/f{{f}}.test.{suffix}",
            'import {{ charge, place }} from "shop";\n',
            '\ntest("order {n} [verifies {ref}]", () => ',
            '\ntest("order {n}", () => ',
            _JAVASCRIPT,
            "",
            results,
        )
        for name, suffix, results in (("jest", "js", "results.json"), ("vitest", "ts", "results.xml"))
    },
    "junit": Runner(
        "tests/d{d}/F{f}Test.java",
        "package d{d};\n\nclass F{f}Test {{\n",
        '\n@Test @DisplayName("order {n} [verifies {ref}]")\nvoid order{n}() ',
        '\n@Test @DisplayName("order {n}")\nvoid order{n}() ',
        _CALLS.replace("{declare}", "var").replace("{check}", "assertEquals") + "\n",
        "}}\n",
        "results.xml",
    ),
    "go": Runner(
        "tests/d{d}/f{f}_test.go",
        'package d{d}\n\nimport "testing"\n\nfunc TestF{f}(t *testing.T) {{\n',
        '\nt.Run("order {n} [verifies {ref}]", func(t *testing.T) ',
        '\nt.Run("order {n}", func(t *testing.T) ',
        _CALLS.replace("{declare}", "var").replace("{check}(", "assert.Equal(t, ").replace(";", "") + ")\n",
        "}}\n",
        "results.jsonl",
    ),
}
#: For group `g` and item `i`: the file, its head, one item, and the ID.
FORMATS = {
    "markdown": ("specs/g{g}.md", "# Orders\n\n", "- **REQ-{n}~1**: {text}\n", "REQ-{n}"),
    "yaml": ("specs/g{g}.yaml", "requirements:\n", "  - id: REQ-{n}\n    statement: {text}\n", "REQ-{n}"),
    "speckit": (
        "specs/{g:03}-orders/spec.md",
        "# Orders\n\n",
        "- **FR-{i:03}**: {text}\n",
        "{g:03}-orders/FR-{i:03}",
    ),
    "kiro": (".kiro/specs/g{g}/requirements.md", "### Requirement 1\n\n", "{i}. {text}\n", "g{g}/1.{i}"),
    "openspec": (
        "openspec/specs/g{g}/spec.md",
        "## Requirements\n",
        "\n### Requirement: Order {n}\n{text}\n",
        "g{g}/order-{n}",
    ),
}


def numbers(n, per_spec):
    return {"n": n, "g": n // per_spec, "i": n % per_spec + 1, "text": STATEMENT.format(n)}


def generate(requirements, files, runner="pytest", spec_format="markdown", *, per_file=10, per_spec=50):
    """The text of each file, by its path."""
    spec_path, spec_head, item, identifier = FORMATS[spec_format]
    parts, language, cases = {}, RUNNERS[runner], []
    for n in range(requirements):
        values = numbers(n, per_spec)
        parts.setdefault(spec_path.format(**values), [spec_head]).append(item.format(**values))
    for f in range(files):
        place = {"d": f // 100, "f": f}
        source = parts[language.path.format(**place)] = [language.head.format(**place)]
        for n in range(f * per_file, (f + 1) * per_file):
            ref = "" if n % 2 else identifier.format(**numbers(n // 2 % requirements, per_spec)) + "~1"
            source.append(((language.tagged if ref else language.plain) + language.body).format(n=n, ref=ref))
            cases.append((language.path.format(**place), place, n, ref))
        source.append(language.tail.format())
    config = (
        f"version: 1\nspecs: [{spec_path.split('/')[0]}]\ntests: [tests]\nresults: [{language.results}]\n"
    )
    config += f"test_commands: [cp {language.results} ../copy && mv ../copy {language.results}]\n"
    texts = {path: "".join(each) for path, each in parts.items()}
    return texts | {"shallnot.yaml": config, language.results: "".join(results(runner, cases))}


def results(runner, cases):
    titled = [
        (path, place, n, ref, f"order {n}" + f" [verifies {ref}]" * bool(ref))
        for path, place, n, ref in cases
    ]
    if runner == "jest":
        files = {}
        for path, *_, title in titled:
            test = {
                "ancestorTitles": [],
                "duration": 1,
                "failureMessages": [],
                "fullName": title,
                "invocations": 1,
            }
            files.setdefault(path, []).append(test | {"status": "passed", "title": title})
        entries = [
            {"name": f"/{path}", "status": "passed", "assertionResults": tests}
            for path, tests in files.items()
        ]
        yield json.dumps({"numFailedTests": 0, "success": True, "testResults": entries})
    elif runner == "go":
        for _, place, *_, title in titled:
            name = f"TestF{place['f']}/{title.replace(' ', '_')}"
            for action, more in (
                ("run", {}),
                ("output", {"Output": f"=== RUN   {name}\n"}),
                ("output", {"Output": f"--- PASS: {name}\n"}),
                ("pass", {}),
            ):
                event = {"Action": action, "Package": f"shop/tests/d{place['d']}", "Test": name}
                yield json.dumps(event | more, separators=(",", ":")) + "\n"
    else:
        yield f'<testsuites name="{runner} tests"><testsuite name="{runner}" tests="{len(cases)}">\n'
        yield from (xml_case(runner, *each) for each in titled)
        yield "</testsuite></testsuites>\n"


def xml_case(runner, path, place, n, ref, title):
    if runner != "pytest":
        classname = path if runner == "vitest" else "d{d}.F{f}Test".format(**place)
        return f'<testcase classname="{classname}" name={quoteattr(title)} time="0.001"/>\n'
    tag = f'<properties><property name="verifies" value="{ref}"/><property name="shallnot.call" value="passed"/></properties>'
    classname = path.removesuffix(".py").replace("/", ".")
    return (
        f'<testcase classname="{classname}" name="test_order_{n}" time="0.001">{tag * bool(ref)}</testcase>\n'
    )


def for_openfasttrace(requirements, files):
    """The pytest project, with its requirements and tags as OpenFastTrace writes them."""
    texts = {path: text for path, text in generate(requirements, files).items() if path.startswith("tests/")}
    texts = {
        path: text.replace('@pytest.mark.verifies("REQ-', "# [utest->req~order-").replace('~1")\n', "~1]\n")
        for path, text in texts.items()
    }
    for n in range(requirements):
        item = f"### Order {n}\n`req~order-{n}~1`\n\n{STATEMENT.format(n)}\n\nNeeds: utest\n\n"
        texts[f"specs/g{n // 50}.md"] = texts.get(f"specs/g{n // 50}.md", "") + item
    return texts
