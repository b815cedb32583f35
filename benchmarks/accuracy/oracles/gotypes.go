//go:build ignore

// Go: go/types says what each callee is. Run it in the folder that holds go.mod.
// Dependencies other than the standard library are missing, so calls through them are unknown.
package main

import (
	"encoding/json"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"log"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

type row = map[string]any

type oracle struct {
	module    string
	positions *token.FileSet
	standard  types.Importer
	packages  map[string]*types.Package
	info      *types.Info
	files     []*ast.File
	declared  map[token.Pos]row
	// How often each variable is given a value. One that gets a single function literal is that function.
	stores map[token.Pos]int
}

func (o *oracle) folderOf(importPath string) (string, bool) {
	rest, inside := strings.CutPrefix(importPath+"/", o.module+"/")
	return path.Clean(rest), inside
}

// Import checks each of the module's packages once, together with its in-package tests.
func (o *oracle) Import(importPath string) (*types.Package, error) {
	folder, inside := o.folderOf(importPath)
	if !inside {
		return o.standard.Import(importPath)
	}
	if o.packages[folder] == nil {
		listing, _ := build.ImportDir(folder, 0)
		o.packages[folder] = types.NewPackage(importPath, listing.Name)
		checker := o.checker(o.packages[folder])
		_ = checker.Files(o.parse(folder, listing.GoFiles))
		// Tests may import packages that import this one, so they wait until all are checked.
		pendingTests = append(pendingTests, func() {
			_ = checker.Files(o.parse(folder, listing.TestGoFiles))
			outside := types.NewPackage(importPath+"_test", listing.Name+"_test")
			_ = o.checker(outside).Files(o.parse(folder, listing.XTestGoFiles))
		})
	}
	return o.packages[folder], nil
}

var pendingTests []func()

func (o *oracle) checker(pkg *types.Package) *types.Checker {
	return types.NewChecker(&types.Config{Importer: o, Error: func(error) {}}, o.positions, pkg, o.info)
}

func (o *oracle) parse(folder string, names []string) []*ast.File {
	first := len(o.files)
	for _, name := range names {
		if file, _ := parser.ParseFile(o.positions, path.Join(folder, name), nil, 0); file != nil {
			o.files = append(o.files, file)
		}
	}
	return o.files[first:len(o.files):len(o.files)]
}

func (o *oracle) at(position token.Pos) token.Position { return o.positions.PositionFor(position, false) }

// outline declares what is under a node. Definitions are keyed by the position of their names.
type outline struct {
	*oracle
	owner token.Pos
	named map[ast.Node]*ast.Ident
}

func (v outline) declare(name *ast.Ident, kind string, node ast.Node) outline {
	start := v.at(min(name.Pos(), node.Pos()))
	v.declared[name.Pos()] = row{
		"def": name.Pos(), "path": start.Filename, "name": name.Name, "kind": kind,
		"line": v.at(name.Pos()).Line, "start": start.Line, "end": v.at(node.End()).Line,
		"owner": v.owner, "overrides": []token.Pos{},
	}
	v.owner = name.Pos()
	return v
}

func (v outline) store(target ast.Expr, values []ast.Expr, index int) {
	if name, plain := target.(*ast.Ident); plain && name.Name != "_" && v.info.ObjectOf(name) != nil {
		v.stores[v.info.ObjectOf(name).Pos()]++
		if index < len(values) {
			v.named[values[index]] = name
		}
	}
}

func (v outline) Visit(node ast.Node) ast.Visitor {
	switch node := node.(type) {
	case *ast.FuncDecl:
		return v.declare(node.Name, map[bool]string{true: "function", false: "method"}[node.Recv == nil], node)
	case *ast.TypeSpec:
		if node.Assign == token.NoPos {
			return v.declare(node.Name, "class", node)
		}
	case *ast.FuncLit:
		if name := v.named[node]; name != nil {
			inner := v.declare(name, "function", node)
			v.declared[v.info.ObjectOf(name).Pos()] = v.declared[name.Pos()]
			return inner
		}
	case *ast.Field:
		for _, name := range node.Names {
			if _, method := v.info.Defs[name].(*types.Func); method {
				v.declare(name, "method", node)
			}
			v.store(name, nil, 0)
		}
	case *ast.AssignStmt:
		for index, target := range node.Lhs {
			v.store(target, node.Rhs, index)
		}
	case *ast.ValueSpec:
		for index := range min(len(node.Names), len(node.Values)) {
			v.store(node.Names[index], node.Values, index)
		}
	}
	return v
}

// attachMethods puts methods under their types and links them to the interfaces that they satisfy.
func (o *oracle) attachMethods() {
	var concrete []*types.Named
	var interfaces []*types.Interface
	for _, object := range o.info.Defs {
		if name, ok := object.(*types.TypeName); ok && !name.IsAlias() {
			if contract, ok := name.Type().Underlying().(*types.Interface); ok {
				interfaces = append(interfaces, contract)
			} else if named, ok := name.Type().(*types.Named); ok {
				concrete = append(concrete, named)
			}
		}
	}
	for _, named := range concrete {
		for index := range named.NumMethods() {
			o.declared[named.Method(index).Pos()]["owner"] = named.Obj().Pos()
		}
		for _, contract := range interfaces {
			if !types.Implements(types.NewPointer(named), contract) {
				continue
			}
			for index := range contract.NumMethods() {
				wanted := contract.Method(index)
				given, _, _ := types.LookupFieldOrMethod(named, true, wanted.Pkg(), wanted.Name())
				if given != nil && given.Pos() != wanted.Pos() && o.declared[given.Pos()] != nil {
					method := o.declared[given.Pos()]
					method["overrides"] = append(method["overrides"].([]token.Pos), wanted.Pos())
				}
			}
		}
	}
}

func calleeName(callee ast.Expr) *ast.Ident {
	switch callee := ast.Unparen(callee).(type) {
	case *ast.Ident:
		return callee
	case *ast.SelectorExpr:
		return callee.Sel
	case *ast.IndexExpr:
		return calleeName(callee.X)
	case *ast.IndexListExpr:
		return calleeName(callee.X)
	}
	return nil
}

func (o *oracle) call(node *ast.CallExpr) row {
	site := o.at(node.Lparen)
	found := row{"call": "", "path": site.Filename, "line": site.Line, "state": "unknown", "targets": []any{}}
	name := calleeName(node.Fun)
	if name == nil {
		return found
	}
	found["call"], found["line"] = name.Name, o.at(name.Pos()).Line
	object := o.info.Uses[name]
	if object == nil {
		return found
	}
	_, variable := object.(*types.Var)
	if target := o.declared[object.Pos()]; target != nil && (!variable || o.stores[object.Pos()] == 1) {
		found["state"], found["targets"] = "internal", []any{target["def"]}
	} else if !variable {
		found["state"] = "external"
	}
	return found
}

func main() {
	manifest, _ := os.ReadFile("go.mod")
	module := regexp.MustCompile(`(?m)^module\W+([^\s"]+)`).FindSubmatch(manifest)
	if module == nil {
		log.Fatal("the folder needs a go.mod that names its module")
	}
	positions := token.NewFileSet()
	o := &oracle{
		module: string(module[1]), positions: positions, standard: importer.ForCompiler(positions, "source", nil),
		packages: map[string]*types.Package{}, declared: map[token.Pos]row{}, stores: map[token.Pos]int{},
		info: &types.Info{
			Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
			Types: map[ast.Expr]types.TypeAndValue{},
		},
	}
	skipped := regexp.MustCompile(`^(testdata|vendor|[._].+)$`)
	_ = filepath.WalkDir(".", func(folder string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			if skipped.MatchString(entry.Name()) {
				return fs.SkipDir
			}
			_, err = o.Import(path.Join(o.module, folder))
		}
		return err
	})
	for index := 0; index < len(pendingTests); index++ {
		pendingTests[index]()
	}

	var paths []string
	for _, file := range o.files {
		paths = append(paths, o.at(file.Pos()).Filename)
		ast.Walk(outline{o, token.NoPos, map[ast.Node]*ast.Ident{}}, file)
	}
	o.attachMethods()

	output := json.NewEncoder(os.Stdout)
	_ = output.Encode(row{"oracle": "go/types " + runtime.Version(), "files": paths})
	for _, file := range o.files {
		ast.Inspect(file, func(node ast.Node) bool {
			if name, ok := node.(*ast.Ident); ok && o.declared[name.Pos()] != nil {
				_ = output.Encode(o.declared[name.Pos()])
			} else if call, ok := node.(*ast.CallExpr); ok && !o.info.Types[call.Fun].IsType() {
				_ = output.Encode(o.call(call))
			}
			return true
		})
	}
}
