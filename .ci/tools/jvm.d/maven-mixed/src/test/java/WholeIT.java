class WholeIT {
  @org.junit.jupiter.api.Test void adds() { org.junit.jupiter.api.Assertions.assertEquals(2, Math.addExact(1, 1)); }
}
