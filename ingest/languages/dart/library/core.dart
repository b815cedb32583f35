// Just enough of the core libraries to follow a value through them. `loopItem` is what a `for` loop
// gives. The last few are Flutter's, with what provider adds.

abstract class bool {}
abstract class num {}
abstract class int extends num {}
abstract class double extends num {}

abstract class String {
  String trim();
  String toLowerCase();
  String substring(int start);
  List<String> split(String separator);
}

abstract class Iterable<E> {
  E get loopItem;
  E get first;
  E get last;
  E get single;
  E get firstOrNull;
  E get lastOrNull;
  E elementAt(int index);
  void forEach(void Function(E) action);
  Iterable<T> map<T>(T Function(E) convert);
  Iterable<T> expand<T>(Iterable<T> Function(E) convert);
  Iterable<E> where(bool Function(E) test);
  Iterable<T> whereType<T>();
  Iterable<T> cast<T>();
  Iterable<E> skip(int count);
  Iterable<E> take(int count);
  E firstWhere(bool Function(E) test);
  E firstWhereOrNull(bool Function(E) test);
  E lastWhere(bool Function(E) test);
  E singleWhere(bool Function(E) test);
  bool any(bool Function(E) test);
  bool every(bool Function(E) test);
  T fold<T>(T start, T Function(T, E) combine);
  E reduce(E Function(E, E) combine);
  List<E> toList();
  Set<E> toSet();
}

abstract class List<E> implements Iterable<E> {
  factory List.of(Iterable<E> items) = List;
  factory List.from(Iterable<E> items) = List;
  E operator [](int index);
  Iterable<E> get reversed;
  List<E> sublist(int start);
  E removeAt(int index);
  E removeLast();
  void removeWhere(bool Function(E) test);
  int indexWhere(bool Function(E) test);
  void sort(int Function(E, E) compare);
}

abstract class Set<E> implements Iterable<E> {}

abstract class Queue<E> implements Iterable<E> {
  E removeFirst();
  E removeLast();
}

abstract class MapEntry<K, V> {
  K get key;
  V get value;
}

abstract class Map<K, V> {
  V operator [](K key);
  Iterable<K> get keys;
  Iterable<V> get values;
  Iterable<MapEntry<K, V>> get entries;
  V putIfAbsent(K key, V Function() make);
  V remove(K key);
  void forEach(void Function(K, V) action);
  Map map(MapEntry Function(K, V) convert);
}

typedef FutureOr<T> = Future<T>;

abstract class Future<T> {
  factory Future.value(T value) = Future;
  Future<R> then<R>(R Function(T) next);
  Future<T> catchError(Function handle);
  Future<T> whenComplete(void Function() action);
  Future<T> timeout(Duration limit);
}

abstract class Completer<T> {
  Future<T> get future;
}

abstract class Stream<T> {
  T get loopItem;
  Future<T> get first;
  Stream<R> map<R>(R Function(T) convert);
  Stream<T> where(bool Function(T) test);
  void listen(void Function(T) onData);
}

abstract class StreamController<T> {
  Stream<T> get stream;
}

abstract class State<T> {
  T get widget;
  BuildContext get context;
}

abstract class BuildContext {
  T read<T>();
  T watch<T>();
}

abstract class WidgetTester {}

void testWidgets(String description, void Function(WidgetTester) test) {}
