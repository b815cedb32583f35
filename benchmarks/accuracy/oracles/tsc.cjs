// TypeScript and JavaScript: the compiler's checker says what each callee is.
// Usage: node tsc.cjs TYPESCRIPT_FOLDER ROOT
const path = require("node:path");
const [compiler, root] = process.argv.slice(2);
const ts = require(compiler);

const MAX_ALIAS_HOPS = 8;
const OUTSIDE = Symbol("declared outside the package");

const names = ts.sys.readDirectory(root, [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"], ["**/node_modules"]);
const configured = ts.readConfigFile(path.join(root, "tsconfig.json"), ts.sys.readFile).config?.compilerOptions;
const program = ts.createProgram(names, {
  allowJs: true,
  jsx: ts.JsxEmit.Preserve,
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  moduleDetection: ts.ModuleDetectionKind.Force,
  strict: names.filter((name) => /tsx?$/.test(name)).length * 2 > names.length,
  types: [],
  paths: configured?.paths,
  baseUrl: configured?.paths && path.resolve(root, configured.baseUrl ?? "."),
});
const checker = program.getTypeChecker();
const files = new Set(names.map((name) => program.getSourceFile(name)));

const print = (row) => console.log(JSON.stringify(row));
const pathOf = (node) => path.relative(root, node.getSourceFile().fileName);
const keyOf = (node) => `${pathOf(node)}:${node.pos}:${node.kind}`;
const lineAt = (node, offset = node.getStart()) => node.getSourceFile().getLineAndCharacterOfPosition(offset).line + 1;

const isWrapper = (node) =>
  ts.isParenthesizedExpression(node) || ts.isAssertionExpression(node) ||
  ts.isNonNullExpression(node) || ts.isSatisfiesExpression(node);
const unwrapped = (node) => (node && isWrapper(node) ? unwrapped(node.expression) : node);
const isAssignment = (node) => ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken;
const isCodeValue = (node) => ts.isArrowFunction(node) || ts.isFunctionExpression(node) || ts.isClassExpression(node);
const isType = (node) => ts.isClassLike(node) || ts.isInterfaceDeclaration(node);
const lastName = (node) => (ts.isPropertyAccessExpression(node) ? node.name : node);
const isName = (node) => ts.isMemberName(node) || node.kind === ts.SyntaxKind.SuperKeyword;

// The name and kind of what a node defines, and the statement or member that holds it.
function describe(node) {
  const firstToken = (kind) => node.getChildren().find((child) => child.kind === kind);
  if (ts.isConstructorDeclaration(node)) {
    return { name: firstToken(ts.SyntaxKind.ConstructorKeyword) ?? node, kind: "constructor", holder: node };
  }
  if (ts.isMethodDeclaration(node) || ts.isMethodSignature(node) || ts.isAccessor(node)) {
    return { name: node.name, kind: "method", holder: node };
  }
  const kind = isType(node) ? "class" : "function";
  if (ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node) || ts.isInterfaceDeclaration(node)) {
    const name = node.name ?? node.modifiers?.find((word) => word.kind === ts.SyntaxKind.DefaultKeyword);
    return name && { name, kind, holder: node };
  }
  if (!isCodeValue(node)) return undefined;
  const holder = ts.findAncestor(node.parent, (parent) => !isWrapper(parent));
  const memberKind = kind === "class" ? kind : "method";
  if (ts.isVariableDeclaration(holder) && ts.isIdentifier(holder.name)) return { name: holder.name, kind, holder };
  if (ts.isPropertyAssignment(holder) || ts.isPropertyDeclaration(holder)) {
    return { name: holder.name, kind: memberKind, holder };
  }
  if (isAssignment(holder) && isName(lastName(holder.left)) && !(node.name && holder.left.getText() === "module.exports")) {
    return { name: lastName(holder.left), kind: ts.isIdentifier(holder.left) ? kind : memberKind, holder };
  }
  return node.name && { name: node.name, kind, holder: node };
}

// What a declaration gives its name: `f` in `const g = f`, `{ g: f }` or `exports.g = f`.
function valueOf(declaration) {
  const assignment = [declaration, declaration.parent].find((node) => node && isAssignment(node));
  let value = unwrapped(assignment?.right ?? declaration.initializer);
  if (ts.isExportAssignment(declaration)) value = unwrapped(declaration.expression);
  while (value && isAssignment(value)) value = unwrapped(value.right);
  return ts.isParameter(declaration) || ts.isBindingElement(declaration) ? undefined : value;
}

// The definitions behind a symbol. `null` stands for a value that may be anything.
function meaningsOf(symbol, hops) {
  if (!symbol || hops > MAX_ALIAS_HOPS) return [null];
  if (symbol.flags & ts.SymbolFlags.Alias) return meaningsOf(checker.getAliasedSymbol(symbol), hops + 1);
  const all = symbol.declarations ?? [];
  const typeOnly = [ts.isInterfaceDeclaration, ts.isTypeAliasDeclaration, ts.isModuleDeclaration, ts.isIdentifier, ts.isSourceFile];
  const values = all.filter((declaration) => !typeOnly.some((test) => test(declaration)));
  return (values.length ? values : all).flatMap((declaration) => {
    if (!files.has(declaration.getSourceFile())) return [OUTSIDE];
    if (ts.isAccessor(declaration)) return [null];
    if (describe(declaration)) return [declaration];
    if (ts.isShorthandPropertyAssignment(declaration)) {
      return meaningsOf(checker.getShorthandAssignmentValueSymbol(declaration), hops + 1);
    }
    const inFunction = ts.findAncestor(declaration.parent, ts.isFunctionLike);
    if (ts.isBindingElement(declaration) && ts.isObjectBindingPattern(declaration.parent) && !inFunction) {
      const field = (declaration.propertyName ?? declaration.name).getText();
      return meaningsOf(checker.getTypeAtLocation(declaration.parent).getProperty(field), hops + 1);
    }
    const value = valueOf(declaration);
    if (value && describe(value)) return [value];
    const fixed = !ts.isPropertyDeclaration(declaration) && (!inFunction || ts.isPropertyAssignment(declaration));
    return value && fixed ? meaningsOfName(value, hops + 1) : [null];
  });
}

function meaningsOfName(expression, hops = 0) {
  const name = lastName(expression);
  if (!isName(name) || name.text === "constructor") return [null];
  return meaningsOf(checker.getSymbolAtLocation(name), hops);
}

function calleeOf(node) {
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) return node.expression;
  if (ts.isTaggedTemplateExpression(node)) return node.tag;
  if (ts.isDecorator(node) && !ts.isCallExpression(node.expression)) return node.expression;
  if (ts.isJsxOpeningLikeElement(node) && !/^[a-z][\w-]*$/.test(node.tagName.getText())) return node.tagName;
  return undefined;
}

function callRow(node, callee) {
  const name = lastName(callee);
  let meanings = meaningsOfName(callee);
  if (callee.kind === ts.SyntaxKind.SuperKeyword) {
    const inherited = checker.getResolvedSignature(node)?.declaration;
    if (inherited && files.has(inherited.getSourceFile()) && describe(inherited)) meanings = [inherited];
  } else if (name !== callee && ["call", "apply"].includes(name.text) && meanings.every((m) => m === OUTSIDE)) {
    meanings = meaningsOfName(unwrapped(callee.expression));
  }
  const states = new Set(meanings.map((m) => (m === OUTSIDE ? "external" : m ? "internal" : "unknown")));
  const state = states.size === 1 ? [...states][0] : "unknown";
  return {
    call: isName(name) ? name.getText() : "",
    path: pathOf(node),
    line: lineAt(name),
    state,
    targets: state === "internal" ? meanings.map(keyOf) : [],
  };
}

// The members of the same name in what a class extends or implements, or a literal stands in for.
function overridden(member, name) {
  const container = member.parent;
  const expected = ts.isObjectLiteralExpression(container) && checker.getContextualType(container);
  const types = expected ? [checker.getNonNullableType(expected)] : [];
  const lineage = new Set([container]);
  for (const declaration of lineage) {
    for (const base of declaration.heritageClauses?.flatMap((clause) => clause.types) ?? []) {
      const type = checker.getTypeAtLocation(base);
      types.push(type);
      type.symbol?.declarations?.forEach((parent) => lineage.add(parent));
    }
  }
  return types
    .flatMap((type) => (type.isUnion() ? type.types : [type]))
    .flatMap((type) => meaningsOf(type.getProperty(name), 0))
    .filter((found) => found && found !== OUTSIDE && found !== member)
    .map(keyOf);
}

function visit(node, owner) {
  const callee = unwrapped(calleeOf(node));
  if (callee) print(callRow(node, callee));
  const found = describe(node);
  if (found) {
    const name = found.name.text ?? found.name.getText();
    print({
      def: keyOf(node),
      path: pathOf(node),
      name,
      kind: found.kind,
      line: lineAt(found.name),
      start: lineAt(found.holder),
      end: lineAt(node, node.end),
      owner,
      overrides: found.kind === "method" ? overridden(found.holder, name) : [],
    });
  }
  ts.forEachChild(node, (child) => void visit(child, found ? keyOf(node) : owner));
}

print({ oracle: `typescript ${ts.version}`, files: [...files].map(pathOf) });
files.forEach((file) => visit(file, null));
