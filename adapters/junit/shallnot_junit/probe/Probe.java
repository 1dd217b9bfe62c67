import static java.lang.constant.ConstantDescs.*;
import static java.util.stream.Collectors.joining;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.io.*;
import java.lang.classfile.*;
import java.lang.classfile.instruction.*;
import java.lang.constant.*;
import java.lang.reflect.AccessFlag;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.junit.platform.engine.*;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.*;
import org.junit.platform.launcher.core.*;

/** Runs one test for each request of the judge, with a switch in each method of the product. */
public class Probe {
  private static final Pattern FIELD = Pattern.compile("\"(\\w+)\": \"([^\"]*)\"");
  private static final ClassDesc HOOKS = ClassDesc.of("Hooks");
  private static final Map<String, byte[]> instrumented = new ConcurrentHashMap<>();
  /** The source file and the line of each method, by its key. */
  private static final Map<String, String> places = new ConcurrentHashMap<>();

  /** The arguments are two class paths: that of the project's tests, and that of its product. */
  public static void main(String[] arguments) throws Exception {
    var folder = Path.of(System.getenv("SHALLNOT_PROBE"));
    try (var requests = Files.newBufferedReader(folder.resolve("requests"));
        var answers = new PrintStream(folder.resolve("answers").toFile(), "UTF-8")) {
      answers.println("{}");
      for (String line; (line = requests.readLine()) != null; ) {
        var request = new HashMap<String, String>();
        FIELD.matcher(line).results().forEach(field -> request.put(field.group(1), field.group(2)));
        // With a loader of its own, no run sees the static state that another left.
        try (var loader = new Loader(arguments[0], arguments[1])) {
          answers.println(answer(request, loader));
        }
      }
    }
  }

  private static String answer(Map<String, String> request, Loader loader) {
    Thread.currentThread().setContextClassLoader(loader);
    Hooks.begin(request.get("method"), request.get("key"), request.get("mutation"));
    var listener = new Listener();
    PostDiscoveryFilter byName = test -> FilterResult.includedIf(
        test.getSource().orElse(null) instanceof MethodSource method
            && method.getMethodName().equals(request.get("method")));
    var discovery = LauncherDiscoveryRequestBuilder.request()
        .selectors(selectClass(request.get("class")))
        .filters(byName)
        .configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
    try {
      LauncherFactory.create().execute(discovery.build(), listener);
    } catch (RuntimeException | LinkageError error) {
      listener.fail(error);
    }
    var reached = Hooks.reached().entrySet().stream()
        .map(entry -> "[%s, %s, %d, %b]".formatted(
            json(entry.getKey()), json(places.get(entry.getKey())), entry.getValue().depth(), entry.getValue().inBody()))
        .collect(joining(", "));
    var effect = Hooks.effect.stream().map(Probe::json).collect(joining(", "));
    return "{\"ending\": %s, \"why\": %s, \"effect\": [%s], \"reached\": [%s]}"
        .formatted(json(listener.ending), json(listener.why), effect, reached);
  }

  private static String json(String text) {
    return text.chars().mapToObj("\\u%04x"::formatted).collect(joining("", "\"", "\""));
  }

  private static class Listener implements TestExecutionListener {
    String ending = "skipped";
    String why = "";

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
      if (result.getStatus() == TestExecutionResult.Status.FAILED) {
        fail(result.getThrowable().orElseThrow());
      } else if (test.isTest() && result.getThrowable().isEmpty() && ending.equals("skipped")) {
        ending = "passed";
      }
    }

    void fail(Throwable error) {
      var origin = error.getStackTrace().length > 0 ? error.getStackTrace()[0].getClassName() : "";
      var isOwnAssertion = error instanceof AssertionError && !Hooks.productClasses.contains(origin);
      ending = isOwnAssertion || ending.equals("noticed") ? "noticed" : "crashed";
      why = error.getClass().getName();
    }
  }

  private static class Loader extends URLClassLoader {
    private final URLClassLoader product;

    Loader(String tests, String product) throws IOException {
      super(urls(tests + File.pathSeparator + product), Probe.class.getClassLoader());
      this.product = new URLClassLoader(urls(product), null);
    }

    private static URL[] urls(String classPath) throws IOException {
      var urls = new ArrayList<URL>();
      for (var entry : classPath.split(File.pathSeparator)) {
        urls.add(Path.of(entry).toUri().toURL());
      }
      return urls.toArray(URL[]::new);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      var resource = name.replace('.', '/') + ".class";
      var url = product.findResource(resource);
      if (url == null || !url.equals(findResource(resource))) {
        return super.findClass(name);
      }
      if (!instrumented.containsKey(name)) {
        try (var stream = url.openStream()) {
          instrumented.put(name, withSwitches(stream.readAllBytes()));
        } catch (IOException error) {
          throw new ClassNotFoundException(name, error);
        }
      }
      Hooks.productClasses.add(name);
      return defineClass(name, instrumented.get(name), 0, instrumented.get(name).length);
    }

    private byte[] withSwitches(byte[] bytes) {
      var hierarchy = ClassHierarchyResolver.defaultResolver().orElse(ClassHierarchyResolver.ofResourceParsing(this));
      var files = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(hierarchy));
      var model = files.parse(bytes);
      return files.transformClass(model, (builder, element) -> {
        if (element instanceof MethodModel method && method.code().isPresent() && isWritten(method)) {
          builder.transformMethod(method, MethodTransform.transformingCode(new Switch(model, method)));
        } else {
          builder.with(element);
        }
      });
    }

    private static boolean isWritten(MethodModel method) {
      var name = method.methodName().stringValue();
      return !name.equals("<clinit>") && (!method.flags().has(AccessFlag.SYNTHETIC) || name.startsWith("lambda$"));
    }
  }

  private static class Switch implements CodeTransform {
    private final String key;
    private final ClassDesc result;
    private final boolean canSkip;

    Switch(ClassModel owner, MethodModel method) {
      var name = method.methodName().stringValue();
      key = "%s %s %s".formatted(owner.thisClass().asInternalName(), name, method.methodType().stringValue());
      result = method.methodTypeSymbol().returnType();
      canSkip = result.equals(CD_void) && !name.equals("<init>");
      var file = owner.findAttribute(Attributes.sourceFile()).map(source -> source.sourceFile().stringValue());
      var line = method.code().orElseThrow().elementStream()
          .mapToInt(element -> element instanceof LineNumber number ? number.line() : 0)
          .filter(number -> number > 0).min().orElse(0);
      places.put(key, file.orElse("") + " " + line);
    }

    @Override
    public void atStart(CodeBuilder code) {
      code.loadConstant(key).invokestatic(HOOKS, "enter", MethodTypeDesc.of(CD_boolean, CD_String));
      if (canSkip) {
        code.ifThen(CodeBuilder::return_);
      } else {
        code.pop();
      }
    }

    @Override
    public void accept(CodeBuilder code, CodeElement element) {
      if (element instanceof ReturnInstruction && !result.equals(CD_void)) {
        code.loadConstant(key);
        if (result.isPrimitive()) {
          var type = result.equals(CD_boolean) ? result : TypeKind.from(result).asLoadable().upperBound();
          code.invokestatic(HOOKS, "leave", MethodTypeDesc.of(type, type, CD_String));
        } else {
          code.loadConstant(result);
          code.invokestatic(HOOKS, "leave", MethodTypeDesc.of(CD_Object, CD_Object, CD_String, CD_Class));
          code.checkcast(result);
        }
      }
      code.with(element);
    }
  }
}
