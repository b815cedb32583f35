// Just enough of the standard library to follow a value through it. An optional is read as what it
// wraps, and `sequenceElement` is what a `for` loop gives.

protocol Error {}
class Wrapping {
    func map<U>(_ transform: (Self) -> U) -> U {}
    func flatMap<U>(_ transform: (Self) -> U) -> U {}
}

struct Bool {}
struct Int {}
struct String {}

class Sequence<Element> {
    var sequenceElement: Element
    var first: Element
    var last: Element
    var lazy: Self
    func forEach(_ body: (Element) -> Void) {}
    func map<U>(_ transform: (Element) -> U) -> [U] {}
    func compactMap<U>(_ transform: (Element) -> U) -> [U] {}
    func flatMap<U>(_ transform: (Element) -> [U]) -> [U] {}
    func filter(_ test: (Element) -> Bool) -> Self {}
    func first(where test: (Element) -> Bool) -> Element {}
    func last(where test: (Element) -> Bool) -> Element {}
    func firstIndex(where test: (Element) -> Bool) -> Int {}
    func contains(where test: (Element) -> Bool) -> Bool {}
    func allSatisfy(_ test: (Element) -> Bool) -> Bool {}
    func removeAll(where test: (Element) -> Bool) {}
    func reduce<U>(_ start: U, _ next: (U, Element) -> U) -> U {}
    func reduce<U>(into start: U, _ next: (U, Element) -> Void) -> U {}
    func sorted(by order: (Element, Element) -> Bool = ascending) -> [Element] {}
    func min(by order: (Element, Element) -> Bool = ascending) -> Element {}
    func max(by order: (Element, Element) -> Bool = ascending) -> Element {}
    func reversed() -> [Element] {}
    func dropFirst(_ count: Int = 1) -> [Element] {}
    func dropLast(_ count: Int = 1) -> [Element] {}
    func prefix(_ count: Int) -> [Element] {}
    func suffix(_ count: Int) -> [Element] {}
    func enumerated() -> [(Int, Element)] {}
}

class Collection<Element>: Sequence<Element> {}

class Array<Element>: Collection<Element> {
    init(_ items: Sequence<Element>) {}
    subscript(index: Int) -> Element {}
    func append(_ item: Element) {}
    func remove(at index: Int) -> Element {}
    func removeFirst() -> Element {}
    func removeLast() -> Element {}
    func popLast() -> Element {}
}

class Set<Element>: Collection<Element> {
    init(_ items: Sequence<Element>) {}
    func insert(_ item: Element) {}
    func remove(_ item: Element) -> Element {}
}

class Dictionary<Key, Value>: Collection<(Key, Value)> {
    var keys: [Key]
    var values: [Value]
    subscript(key: Key) -> Value {}
    subscript(key: Key, default other: Value) -> Value {}
    func removeValue(forKey key: Key) -> Value {}
    func mapValues<U>(_ transform: (Value) -> U) -> [Key: U] {}
}

enum Result<Success, Failure> {
    case success(Success)
    case failure(Failure)
    func get() -> Success {}
    func map<U>(_ transform: (Success) -> U) -> Result<U, Failure> {}
    func mapError<U>(_ transform: (Failure) -> U) -> Result<Success, U> {}
    func flatMap<U>(_ transform: (Success) -> Result<U, Failure>) -> Result<U, Failure> {}
}
