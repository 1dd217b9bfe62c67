import java.lang.reflect.Array;
import java.math.*;
import java.nio.file.Path;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;

/** What the switches in the product's methods call. */
public class Hooks {
  record Reach(long depth, boolean inBody) {}

  static final Set<String> productClasses = ConcurrentHashMap.newKeySet();
  /** The first wrong value and the right one, once the mutant has taken effect. */
  static volatile List<String> effect = List.of();

  private static final Map<String, Reach> reached = Collections.synchronizedMap(new LinkedHashMap<>());
  private static volatile String test;
  private static volatile String mutant;
  private static volatile String mutation;
  private static volatile Thread testThread;

  static void begin(String method, String key, String how) {
    test = method;
    mutant = key;
    mutation = how;
    testThread = Thread.currentThread();
    effect = List.of();
    reached.clear();
  }

  static Map<String, Reach> reached() {
    synchronized (reached) {
      return new LinkedHashMap<>(reached);
    }
  }

  /** Tells whether the method is to do nothing. */
  public static boolean enter(String key) {
    if (mutant == null) {
      trace(key);
    } else if (key.equals(mutant) && mutation.equals("skip")) {
      effect = List.of("", "");
      return true;
    }
    return false;
  }

  private static void trace(String key) {
    var known = reached.get(key);
    if (known == null || !known.inBody()) {
      var frames = StackWalker.getInstance().walk(stack -> stack.skip(3).toList());
      var depth = frames.stream().filter(frame -> productClasses.contains(frame.getClassName())).count();
      var isLoading = frames.stream().anyMatch(frame -> frame.getMethodName().equals("<clinit>"));
      var inTest = frames.stream().anyMatch(frame -> frame.getMethodName().contains(test));
      if (!isLoading) {
        reached.put(key, new Reach(depth, inTest || Thread.currentThread() != testThread));
      }
    }
  }

  public static boolean leave(boolean value, String key) {
    return key.equals(mutant) ? noted(!value, value) : value;
  }

  public static int leave(int value, String key) {
    return key.equals(mutant) ? noted(value + 1, value) : value;
  }

  public static long leave(long value, String key) {
    return key.equals(mutant) ? noted(value + 1, value) : value;
  }

  public static float leave(float value, String key) {
    return key.equals(mutant) ? noted(value + 1, value) : value;
  }

  public static double leave(double value, String key) {
    return key.equals(mutant) ? noted(value + 1, value) : value;
  }

  public static Object leave(Object value, String key, Class<?> type) {
    if (!key.equals(mutant)) {
      return value;
    }
    if (mutation.equals("empty")) {
      return value == null ? null : noted(null, value);
    }
    var wrong = value == null ? anyOf(type) : skewed(value);
    if (value != null && !type.isInstance(wrong)) {
      wrong = inClassOf(value, wrong);
    }
    return wrong != value && type.isInstance(wrong) ? noted(wrong, value) : value;
  }

  /** The changed items in a collection of the original's own class, such as Properties or a Queue. */
  @SuppressWarnings("unchecked")
  private static Object inClassOf(Object original, Object changed) {
    try {
      var fresh = original.getClass().getConstructor().newInstance();
      if (changed instanceof Map<?, ?> entries) {
        entries.forEach((key, item) -> ((Map<Object, Object>) fresh).put(key, item == null ? key : item));
      } else {
        ((Collection<?>) changed).stream().filter(Objects::nonNull).forEach(((Collection<Object>) fresh)::add);
      }
      return fresh.equals(original) ? original : fresh;
    } catch (ReflectiveOperationException | RuntimeException error) {
      return original;
    }
  }

  private static <T> T noted(T wrong, T right) {
    if (effect.isEmpty()) {
      var isPlain = right == null || right instanceof Number || right instanceof Boolean || right instanceof String;
      effect = isPlain ? List.of("" + wrong, "" + right) : List.of("a changed value", "the right one");
    }
    return wrong;
  }

  private static Object anyOf(Class<?> type) {
    if (type.isArray()) {
      return Array.newInstance(type.componentType(), 0);
    }
    return List.of("shallnot", 1, 1L, true, List.of()).stream().filter(type::isInstance).findFirst().orElse(null);
  }

  /** Another value of the same type, or the value itself. Other objects show through their own methods. */
  private static Object skewed(Object value) {
    return switch (value) {
      case null -> null;
      case Boolean truth -> !truth;
      case Integer number -> number + 1;
      case Long number -> number + 1;
      case Double number -> number + 1;
      case Float number -> number + 1;
      case Character letter -> (char) (letter + 1);
      case BigDecimal number -> number.add(BigDecimal.ONE);
      case BigInteger number -> number.add(BigInteger.ONE);
      case String text -> shifted(text);
      case Path path -> path.resolve("shallnot");
      case java.time.LocalDate date -> date.plusDays(1);
      case java.time.Instant time -> time.plusSeconds(86400);
      case java.time.Duration time -> time.plusDays(1);
      case Enum<?> member -> {
        var members = member.getDeclaringClass().getEnumConstants();
        yield members[(member.ordinal() + 1) % members.length];
      }
      case Optional<?> maybe when maybe.isPresent() && skewed(maybe.get()) != maybe.get() -> maybe.map(Hooks::skewed);
      case Optional<?> maybe when maybe.isEmpty() -> Optional.of("shallnot");
      case Set<?> items -> new LinkedHashSet<>(skewedItems(items));
      case Collection<?> items -> skewedItems(items);
      case Map<?, ?> entries -> {
        var changed = new LinkedHashMap<Object, Object>();
        entries.forEach((key, item) -> changed.put(key, skewed(item)));
        changed.put("shallnot", null);
        yield changed;
      }
      case Object array when array.getClass().isArray() -> {
        var length = Array.getLength(array);
        var longer = Array.newInstance(array.getClass().componentType(), length + 1);
        System.arraycopy(array, 0, longer, 1, length);
        yield longer;
      }
      default -> value;
    };
  }

  private static List<Object> skewedItems(Collection<?> items) {
    var changed = new ArrayList<Object>();
    items.forEach(item -> changed.add(skewed(item)));
    changed.add(changed.isEmpty() ? null : changed.getLast());
    return changed;
  }

  private static String shifted(String text) {
    var changed = new StringBuilder();
    text.chars().forEach(letter -> changed.append((char) (Character.isLetterOrDigit(letter + 1) ? letter + 1 : letter)));
    return changed.toString().equals(text) ? text + "x" : changed.toString();
  }
}
