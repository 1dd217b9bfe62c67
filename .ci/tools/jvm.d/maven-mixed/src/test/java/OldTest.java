public class OldTest {
  @org.junit.Test public void adds() { org.junit.Assert.assertEquals(2, Math.addExact(1, 1)); }
}
