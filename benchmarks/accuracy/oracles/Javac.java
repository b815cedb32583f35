// Java: javac's tree API says what each callee is. Usage: java Javac.java ROOT
import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.regex.*;
import java.util.stream.*;
import javax.lang.model.element.*;
import javax.lang.model.type.*;
import javax.lang.model.util.*;
import javax.tools.*;

public class Javac extends TreePathScanner<Void, Integer> {
    private final Path root;
    private final JavacTask task;
    private final Trees trees;
    private final Map<Element, Integer> keys = new HashMap<>();
    private final Map<Element, List<Integer>> overrides = new HashMap<>();
    private final List<Runnable> rows = new ArrayList<>();
    private final Set<Element> declared = new HashSet<>();
    private CompilationUnitTree unit;
    private String source;

    Javac(Path root, JavacTask task) {
        this.root = root;
        this.task = task;
        this.trees = Trees.instance(task);
    }

    public static void main(String[] arguments) throws IOException {
        Path root = Path.of(arguments[0]);
        List<Path> files = Files.walk(root).filter(file -> file.toString().endsWith(".java")).sorted().toList();
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        var sources = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        // Keep attributing after errors, and never run the package's annotation processors.
        var options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW");
        var task = (JavacTask) compiler.getTask(
                null, sources, problem -> {}, options, null, sources.getJavaFileObjectsFromPaths(files));
        var units = task.parse();
        task.analyze();

        Javac oracle = new Javac(root, task);
        for (CompilationUnitTree unit : units) {
            oracle.unit = unit;
            oracle.source = unit.getSourceFile().getCharContent(true).toString();
            oracle.scan(unit, null);
        }
        print("oracle", text("javac " + Runtime.version()),
                "files", files.stream().map(file -> text(root.relativize(file))).toList());
        oracle.rows.forEach(Runnable::run);
    }

    @Override
    public Void visitClass(ClassTree tree, Integer owner) {
        if (trees.getElement(getCurrentPath()) instanceof TypeElement type) linkOverrides(type);
        return super.visitClass(tree, declare(tree.getSimpleName(), "class", tree.getModifiers(), owner));
    }

    @Override
    public Void visitMethod(MethodTree tree, Integer owner) {
        Element method = trees.getElement(getCurrentPath());
        if (method == null || !isWritten(tree)) return null;
        Integer key = method.getKind() == ElementKind.CONSTRUCTOR
                ? declare(method.getEnclosingElement().getSimpleName(), "constructor", tree.getModifiers(), owner)
                : declare(tree.getName(), "method", tree.getModifiers(), owner);
        return super.visitMethod(tree, key);
    }

    @Override
    public Void visitMethodInvocation(MethodInvocationTree tree, Integer owner) {
        // With an argument of unknown type, javac's choice among overloads is arbitrary.
        boolean certain = tree.getArguments().stream().noneMatch(argument -> {
            TypeMirror type = trees.getTypeMirror(new TreePath(getCurrentPath(), argument));
            return type == null || type.getKind() == TypeKind.ERROR;
        });
        if (isWritten(tree)) call(tree.getMethodSelect(), certain);
        return super.visitMethodInvocation(tree, owner);
    }

    @Override
    public Void visitNewClass(NewClassTree tree, Integer owner) {
        Tree type = tree.getIdentifier() instanceof ParameterizedTypeTree generic
                ? generic.getType() : tree.getIdentifier();
        if (isWritten(type)) call(type, true); // An enum constant has no written type.
        return super.visitNewClass(tree, owner);
    }

    private Integer declare(Name name, String kind, ModifiersTree modifiers, Integer owner) {
        Element element = trees.getElement(getCurrentPath());
        if (element == null || name.length() == 0) return owner;
        Tree tree = getCurrentPath().getLeaf();
        String after = kind.equals("class") ? "(?![\\w$])" : "\\s*[({]";
        Matcher spelled = Pattern.compile("(?<![\\w$])" + Pattern.quote(name.toString()) + after).matcher(source);
        long at = spelled.find((int) Math.max(start(tree), end(modifiers))) ? spelled.start() : start(tree);
        long line = line(at), first = line(start(tree)), last = line(end(tree) - 1);
        String path = path();
        declared.add(element);
        rows.add(() -> print("def", key(element), "path", path, "name", text(name), "kind", text(kind),
                "line", line, "start", first, "end", last, "owner", owner,
                "overrides", overrides.getOrDefault(element, List.of())));
        return key(element);
    }

    private void call(Tree callee, boolean certain) {
        Element bound = trees.getElement(new TreePath(getCurrentPath(), callee));
        String name = callee instanceof MemberSelectTree member ? member.getIdentifier().toString() : callee.toString();
        String path = path();
        long line = line(end(callee) - 1);
        rows.add(() -> {
            Element target = bound;
            String state = "unknown";
            if (certain && bound != null && bound.asType().getKind() != TypeKind.ERROR) {
                Element home = bound.getEnclosingElement();
                if (bound.getKind() == ElementKind.CONSTRUCTOR && !declared.contains(bound)) target = home;
                state = declared.contains(target) || declared.contains(home) ? "internal" : "external";
            }
            print("call", text(name), "path", path, "line", line, "state", text(state),
                    "targets", state.equals("internal") ? List.of(key(target)) : List.of());
        });
    }

    /** An inherited method can implement an interface for a subclass, so all members count. */
    private void linkOverrides(TypeElement type) {
        var members = ElementFilter.methodsIn(task.getElements().getAllMembers(type)).stream()
                .collect(Collectors.groupingBy(Element::getSimpleName));
        Deque<TypeMirror> bases = new ArrayDeque<>(task.getTypes().directSupertypes(type.asType()));
        while (!bases.isEmpty()) {
            TypeMirror base = bases.pop();
            if (base.getKind() != TypeKind.DECLARED) continue;
            bases.addAll(task.getTypes().directSupertypes(base));
            for (var inherited : ElementFilter.methodsIn(task.getTypes().asElement(base).getEnclosedElements()))
                for (var member : members.getOrDefault(inherited.getSimpleName(), List.of()))
                    if (task.getElements().overrides(member, inherited, type))
                        overrides.computeIfAbsent(member, unused -> new ArrayList<>()).add(key(inherited));
        }
    }

    private int key(Element element) { return keys.computeIfAbsent(element, unused -> keys.size()); }

    /** What the compiler adds by itself has no end in the source. */
    private boolean isWritten(Tree tree) { return end(tree) > 0; }

    private long start(Tree tree) { return trees.getSourcePositions().getStartPosition(unit, tree); }

    private long end(Tree tree) { return trees.getSourcePositions().getEndPosition(unit, tree); }

    private long line(long offset) { return unit.getLineMap().getLineNumber(offset); }

    private String path() { return text(root.relativize(Path.of(unit.getSourceFile().toUri()))); }

    private static String text(Object value) {
        return value.toString().chars().mapToObj(unit -> String.format("\\u%04x", unit))
                .collect(Collectors.joining("", "\"", "\""));
    }

    private static void print(Object... pairs) {
        System.out.println(IntStream.range(0, pairs.length / 2)
                .mapToObj(index -> "\"" + pairs[2 * index] + "\":" + pairs[2 * index + 1])
                .collect(Collectors.joining(",", "{", "}")));
    }
}
