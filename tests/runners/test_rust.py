"""Real `cargo test` and nextest, on what they write as a pass or leave out."""

import pytest

from shallnot.api import SourceFile
from shallnot.model.hollow import Hollowness
from shallnot_rust import assertions, sources
from tests.replay.shops import commit_shop, since_main
from tests.support.runners import RUST, equipped, prepare

pytestmark = pytest.mark.verifies("RUN-3~1")

TAG = 'println!("[verifies REQ-1~1]");'
INLINE = """
    //! Shipping.
    pub fn fee(total: u32) -> u32 {
        if total >= 50 { 2 } else { 7 }
    }

    #[cfg(test)]
    mod tests {
        use super::*;

        #[test]
        fn at_the_limit() {
            println!("[verifies REQ-1~1]");
            assert_eq!(fee(50), 2);
        }
    }
"""


def crate(project, files, requirements=1):
    prepare(project, "rust")
    return equipped(project, {path: text.replace("TAG", TAG) for path, text in files.items()}, requirements)


@pytest.mark.parametrize(
    ("source", "blocking"),
    [
        ("#[test] #[should_panic] fn a() { TAG todo!() }", "hollow_test"),
        ('#[test] #[cfg(feature = "off")] fn a() { TAG assert!(f()) }', "not_run_requirement"),
        ("#[test] fn a() { TAG assert!(true) }", "hollow_test"),
        (
            "#[test] fn a() { TAG assert_eq!(line!(), 1) }\n#[test] fn b() { std::process::exit(0) }",
            "failing_test",
        ),
        ("#[test] fn a() { TAG assert!(missing()) }", "failing_test"),
        ("#[test] fn a() { assert_eq!(line!(), 9); TAG }", "failed_requirement"),
        (
            '#[test] fn a() { TAG println!("successes:\\n    a\\ntest result: ok. 1 passed; 0 failed; 0 ignored; 0 measured;"); panic!() }',
            "failed_requirement",
        ),
    ],
)
def test_what_only_looks_like_a_pass_blocks(project, source, blocking):
    run = crate(project, {"src/lib.rs": source}).gate()
    assert blocking in run.blocking
    assert run.coverage["REQ-1"] != "covered"


@pytest.mark.verifies("RUN-6~1")
def test_a_tag_that_the_code_under_test_prints_counts_for_nothing(project):
    crate(project, {"src/lib.rs": "pub fn f() -> bool { TAG true }\n#[test] fn a() { assert!(f()) }"})
    assert project.gate().blocking == ["uncovered_requirement"]
    project.replace("src/lib.rs", "assert!", f"{TAG} assert!")
    assert project.gate().code == 0


@pytest.mark.verifies("RUN-6~1")
def test_a_namesake_that_never_runs_lends_its_tag_to_no_other_test(project):
    source = """
        pub fn f() { TAG }
        #[cfg(any())] mod a { #[test] fn same() { TAG assert_eq!(line!(), 9) } }
        mod b { #[test] fn same() { crate::f() } }
    """
    assert crate(project, {"src/lib.rs": source}).gate().blocking == ["not_run_requirement"]


def test_a_test_is_found_in_a_file_that_its_module_is_not_named_after(project):
    files = {
        "src/lib.rs": '#[path = "parts/basket.rs"]\npub mod cart;',
        "src/parts/basket.rs": '#[cfg(test)]\n#[path = "basket_tests.rs"]\nmod tests;',
        "src/parts/basket_tests.rs": "#[test] fn a() { TAG assert!(line!() > 0) }",
    }
    run = crate(project, files).gate()
    assert run.categories == []
    assert run.coverage == {"REQ-1": "covered"}


def test_a_doc_test_that_is_only_compiled_does_not_pass_and_one_that_fails_blocks(project):
    documented = "/// ```no_run\n/// panic!()\n/// ```\npub fn a() {}\n"
    crate(project, {"src/lib.rs": documented + RUST.write("b", "REQ-1~1")})
    assert project.gate().code == 0
    project.replace("src/lib.rs", "no_run", "")
    assert project.gate().blocking == ["failing_test"]


def test_namesakes_in_modules_targets_and_macros_each_lead_to_their_own_line(project):
    macro = 'macro_rules! sized { ($name:ident) => { #[test] fn $name() { println!("[verifies REQ-1~1]"); assert!(line!() > 0) } } }\nsized!(made);'
    noisy = 'std::process::Command::new("echo").arg("noise").status().unwrap();'
    files = {
        "src/lib.rs": "mod cart;\n" + RUST.write("same", "REQ-1~1"),
        "src/cart/mod.rs": "#[cfg(test)]\nmod tests {\n" + RUST.write("same", "REQ-1~1", noisy) + "}",
        "src/main.rs": "fn main() {}\n\n\n" + macro,
        "tests/orders/main.rs": "\n\n\n\n" + RUST.write("same", "REQ-1~1"),
    }
    prepare(project, "rust")
    run = equipped(project, {path: f"// A\n{text}".encode() for path, text in files.items()}).gate()
    assert run.categories == []
    places = {
        (test["source"]["file"], test["source"]["line"]) for test in run.json["requirements"][0]["tests"]
    }
    assert places == {
        ("src/lib.rs", 3),
        ("src/cart/mod.rs", 4),
        ("src/main.rs", 5),
        ("tests/orders/main.rs", 6),
    }


def test_nextests_xml_gives_the_same_states(project):
    tests = (
        RUST.write("a", "REQ-1~1")
        + RUST.write("b", "REQ-2~1", RUST.fails)
        + RUST.write("c", "REQ-3~1", skipped=True)
    )
    config = """
        version: 1
        specs: [specs]
        tests: [src, tests]
        test_commands:
          - run: cargo nextest run --no-fail-fast
            results: [target/nextest/default/junit.xml]
    """
    settings = '[profile.default.junit]\npath = "junit.xml"\nstore-success-output = true\n'
    crate(project, {"tests/a.rs": tests, "shallnot.yaml": config, ".config/nextest.toml": settings}, 3)
    assert list(project.gate().coverage.values()) == ["covered", "failed", "not_run"]
    assert project.gate("REQ-1").code == 0
    project.append("tests/a.rs", "syntax(")
    assert project.run("gate").code == 2


@pytest.mark.verifies("CHANGE-4~1")
def test_a_test_in_the_file_of_the_code_is_replayed(project):
    commit_shop(crate(project, {"src/lib.rs": INLINE}))
    project.replace("src/lib.rs", ">= 50", "> 49")
    assert since_main(project).categories == []
    project.replace("src/lib.rs", "fee(50)", "fee(51)")
    assert since_main(project).categories == []
    project.replace("src/lib.rs", "> 49", "> 50")
    assert since_main(project).blocking == ["earlier_test_fails"]


@pytest.mark.verifies("HOLLOW-1~1")
@pytest.mark.parametrize(
    ("body", "flaw"),
    [
        ("fee(1);", "asserts nothing"),
        ("let _ = fee(1) == 2;", "asserts nothing"),
        ("quiet(1); check_nothing!(1);", "asserts nothing"),
        ("assert_emptied(1);", "asserts nothing"),
        ("assert_eq!(2, 2);", "always true"),
        ('let a = fee(1); assert_eq!(a, a, "same");', "always true"),
        ("return; assert!(f());", "never reaches"),
        ("if false { assert!(f()); }", "never reaches"),
        ("assert_ne!(fee(1), 2);", None),
        ("parse(a).unwrap();", None),
        ("parse(a)?;", None),
        ("match f() { Ok(_) => {}, _ => panic!() }", None),
        ("looks_right(1);", None),
        ("same!(1, 2);", None),
        ("insta::assert_snapshot!(f());", None),
        ("is_send::<Cart>();", None),
    ],
)
def test_which_bodies_cannot_fail(body, flaw):
    helpers = """
        fn quiet(a: u8) { f(a); }
        fn assert_emptied(a: u8) {}
        fn looks_right(a: u8) { assert!(f(a)) }
        fn is_send<T: Send>() {}
        macro_rules! same { ($a:expr, $b:expr) => { assert_eq!(f($a), $b) } }
        macro_rules! check_nothing { ($a:expr) => { f($a) } }
    """
    file = SourceFile(path="tests/a.rs", text=f"{helpers}\n#[test] fn a() {{ {TAG} {body} }}")
    [test] = sources.extract(file)
    why = Hollowness({file.path: tuple(assertions.helpers(file))}).why(test)
    assert why is None if flaw is None else flaw in why
