"""Which bodies cannot fail, in each language. Helpers stand in a second file."""

import pytest

from shallnot.api import SourceFile
from shallnot.model.hollow import Hollowness
from shallnot.plugins.registry import Registry

pytestmark = pytest.mark.verifies("HOLLOW-1~1")

EMPTY, NOTHING, CONSTANT, SWALLOWED, UNREACHABLE = (
    "no body",
    "nothing",
    "always true",
    "catches",
    "never reaches",
)
IN_HANDLER, NOT_AWAITED = "passes if none comes", "does not wait"
PYTHON = {
    EMPTY: ["pass", '"""Later."""', "..."],
    NOTHING: [
        "add(1)",
        "add(1) == 2",
        "ok = check_password(a)",
        "quiet(a)",
        "mock.assert_called",
        "assert_emptied(a)",
        "return add(1) == 2",
    ],
    CONSTANT: [
        "assert True",
        "assert 1 + 1 == 2",
        "assert a == a",
        "assert a.total == a.total",
        "ok = True\nf()\nassert ok",
        "n = 2\nself.assertEqual(n, 2)",
        "assert f() or True",
        "assert (f(), 'no')",
        "self.assertEqual(1, 1)",
    ],
    SWALLOWED: [
        "try: assert f()\nexcept Exception: pass",
        "with suppress(AssertionError): looks_right(a); assert a",
        "with pytest.raises(AssertionError): assert f() == 1",
    ],
    IN_HANDLER: ["try: f()\nexcept E as error: assert 'a' in str(error)"],
    UNREACHABLE: [
        "def inner(): assert f()",
        "async def inner(): assert f()\ninner()",
        "return\nassert f()",
        "if False: assert f()",
        "for a in []: assert a",
        "with a:\n  f()\n  return\nassert f()",
        "try: return\nfinally: f()\nassert f()",
    ],
    None: [
        "assert f()",
        "with pytest.raises(E): f()",
        "self.assertIn(a, b)",
        "mock.assert_called_once()",
        "np.testing.assert_allclose(a, b)",
        "if f(): pytest.fail()",
        "if f(): assert False",
        "if f(): self.assertTrue(False)",
        "if f(): return\nassert g()",
        "with suppress(E):\n  f()\n  return\nassert g()",
        "with a:\n  assert f()\n  return",
        "ok = True\nif f(): ok = False\nassert ok",
        "n = 2\nassert f() == n",
        "n = 2\nassert n == f()",
        "try: assert f()\nexcept KeyError: pass",
        "try: f()\nexcept Exception: raise AssertionError",
        "try: assert f()\nexcept Exception: log(); raise",
        "try: f()\nexcept E as error: assert error.code\nelse: pytest.fail()",
        "try: f()\nexcept E as error: pytest.fail(error)",
        "with pytest.raises(AssertionError): assert_same(1, 2)",
        "async def inner(): assert f()\nrun(inner())",
        "assert a.cached is a.cached",
        "self.indirectly(a)",
        "check_shape(a)",
        "assert_parses('1 + 1')",
        "f()  # shallnot: no-assertion it must not raise",
    ],
}
JAVASCRIPT = {
    EMPTY: ["", "/* later */"],
    NOTHING: ["add(1)", "expect(a)", "expect(a).toBeTruthy", "screen.queryByText('a')", "quiet(a)", "done()"],
    CONSTANT: [
        "expect(true).toBe(true)",
        "assert.ok(1)",
        "expect(a).toEqual(a)",
        "expect(a.total).toBe(a.total)",
        "expect(1).not.toBe(2)",
        "const ok = true; f(); expect(ok).toBe(true)",
    ],
    SWALLOWED: ["try { expect(a).toBe(1) } catch {}", "await expect(f()).resolves.toBe(1).catch(() => {})"],
    IN_HANDLER: ["try { f() } catch (e) { expect(e.code).toBe(1) }"],
    NOT_AWAITED: ["[a].forEach(async (b) => { expect(await f(b)).toBe(1) })"],
    "only types": ["expectTypeOf(f()).toEqualTypeOf<string>()"],
    UNREACHABLE: [
        "const inner = () => { expect(a).toBe(1) }; f()",
        "return; expect(a).toBe(1)",
        "if (false) { expect(a).toBe(1) }",
        "{ f(); return } expect(a).toBe(1)",
        "try { return } finally {} expect(a).toBe(1)",
    ],
    None: [
        "expect(a).toBe(1)",
        "await expect(f()).rejects.toThrow()",
        "expect(a).to.be.true",
        "a.should.equal(1)",
        "cy.get('a').invoke('text').should('equal', 'a').and.is('a')",
        "try { f(); throw new Error() } catch (e) { expect(e.code).toBe(1) }",
        "await f().then((b) => { expect(b).toBe(1) })",
        "const inner = () => { expect(a).toBe(1) }; f(inner)",
        "expect('a').toMatchSnapshot()",
        "await request(app).get('/').expect(200)",
        "screen.getByRole('button')",
        "await screen.findAllByText('a')",
        "strictEqual(a, 1)",
        "if (a) return; else expect(a).toBe(1)",
        "if (a) expect(true).toBe(false)",
        "if (a) throw new Error()",
        "let ok = false; f(() => { ok = true }); expect(ok).toBe(true)",
        "const n = 1 + f(); expect(n).toBe(2)",
        "try { f(); return } catch {} expect(a).toBe(1)",
        "f(() => done())",
        "try { f() } catch (e) { done(e) }",
        "[a].forEach(indirectly)",
        "f() // shallnot: no-assertion it must not throw",
    ],
}
JAVA = {
    EMPTY: [""],
    NOTHING: ["add(1);", "assertThat(a);", "when(a.b()).thenReturn(1);", "quiet(a);"],
    CONSTANT: [
        "assertTrue(true);",
        "assertEquals(1, 1);",
        "assertThat(true).isTrue();",
        "assert true;",
        "boolean ok = true; assertTrue(ok);",
    ],
    SWALLOWED: ["try { assertTrue(a); } catch (AssertionError e) {}"],
    IN_HANDLER: ["try { f(); } catch (E e) { assertEquals(1, e.code); }"],
    "never checks": ["var softly = new SoftAssertions(); softly.assertThat(a).isEqualTo(1);"],
    UNREACHABLE: ["if (false) { assertTrue(a); }", "if (true) return; assertTrue(a);"],
    None: [
        "assertThat(a).isEqualTo(1);",
        "assertThrows(E.class, () -> f());",
        "assertWithMessage(m).that(a).isTrue();",
        'client.get().uri("/health").exchange().expectStatus().isOk();',
        "var softly = new SoftAssertions(); softly.assertThat(a).isEqualTo(1); softly.assertAll();",
        "verify(mock).save(a);",
        "then(mock).should().save(a);",
        "mvc.perform(get()).andExpect(ok());",
        "try { f(); fail(); } catch (Exception e) {}",
        "items.forEach(this::indirectly);",
    ],
}
KOTLIN = {
    EMPTY: [""],
    NOTHING: ["add(1)", "runBlocking { add(1) }"],
    CONSTANT: ["assertTrue(true)", "1 shouldBe 1"],
    SWALLOWED: ["try { assertTrue(a) } catch (e: Throwable) {}"],
    UNREACHABLE: ["return\nassertTrue(a)"],
    None: ["a shouldBe 1", "assertThrows<E> { f() }", "verify { a.b() }", "runTest { indirectly(a) }"],
}
GO = {
    EMPTY: [""],
    NOTHING: [
        "add(1)",
        't.Log("a")',
        "t.Parallel(); _ = err.Error()",
        "local(t)",
        "conn.SetDeadline(now)",
        "s := &S{t: t}",
        "a := assert.New(t)",
    ],
    CONSTANT: ["assert.True(t, true)", "require.Equal(t, 1, 1)"],
    UNREACHABLE: ["return\nt.Fail()", "if false { t.Fatal() }"],
    None: [
        'if a { t.Errorf("a") }',
        "require.NoError(t, err)",
        "a := assert.New(t); a.Equal(1, b)",
        "elsewhere.Compare(t, a)",
        "c := lib.Checker{T: t}; c.Run()",
        "s := &S{t: t}; s.indirectly(a)",
        "Expect(a).To(Equal(1))",
        "s.indirectly(a)",
    ],
}
#: A test around `BODY`, and helpers of which `indirectly` asserts and `quiet` does not.
FILES = {
    "py": (
        PYTHON,
        '@pytest.mark.verifies("R-1~1")\ndef test(self):\n BODY',
        "def looks_right(a): assert a\ndef quiet(a): print(a)\ndef assert_emptied(a): pass\nclass Base:\n def indirectly(s, a): looks_right(a)",
    ),
    "tsx": (
        JAVASCRIPT,
        'it("[verifies R-1~1]", async (done: Done) => {\n BODY\n}); const page = <A b={1} />;',
        "const right = (a) => expect(a).toBe(1); export function indirectly(a) { right(a) }; function quiet() {}",
    ),
    "java": (
        JAVA,
        'class A { @Test @DisplayName("[verifies R-1~1]") void a() {\n BODY\n} }',
        "class Base { void indirectly(int a) { assertEquals(1, a); } void quiet(int a) { log(a); } }",
    ),
    "kt": (
        KOTLIN,
        'class A {\n@Test @DisplayName("[verifies R-1~1]") fun `a b`() {\n BODY\n}\n}',
        "class Base { fun indirectly(a: Int) = assertEquals(1, a) }",
    ),
    "go": (
        GO,
        'package a\nfunc TestA(t *testing.T) { t.Run("[verifies R-1~1]", func(t *testing.T) {\n BODY\n}) }\n'
        "func local(t *testing.T) { t.Helper() }",
        "package a\nfunc (s *S) indirectly(a int) { s.Equal(1, a) }\nfunc (c *C) SetDeadline(t time.Time) { c.inner.Set(t) }",
    ),
}


@pytest.mark.parametrize(
    ("suffix", "body", "flaw"),
    [
        (suffix, body, flaw)
        for suffix, each in FILES.items()
        for flaw, bodies in each[0].items()
        for body in bodies
    ],
)
def test_a_body_is_hollow_only_if_it_cannot_fail(suffix, body, flaw):
    _, frame, helpers = FILES[suffix]
    extractor = next(
        each.extractor for each in Registry().load().runners if f".{suffix}" in each.extractor.suffixes
    )
    file = SourceFile(path=f"tests/a.{suffix}", text=frame.replace("BODY", body.replace("\n", "\n ")) + "\n")
    other = SourceFile(path=f"tests/b.{suffix}", text=helpers + "\n")
    [test] = extractor.extract(file)
    why = Hollowness({each.path: tuple(extractor.helpers(each)) for each in (file, other)}).why(test)
    assert flaw in (why or "") if flaw else why is None
