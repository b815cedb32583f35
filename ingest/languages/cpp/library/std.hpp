namespace std {

template <class T> struct unique_ptr { T* operator->(); T& operator*(); T& operator[](int); T* get(); T* release(); };
template <class T> struct shared_ptr { T* operator->(); T& operator*(); T* get(); };
template <class T> struct weak_ptr { shared_ptr<T> lock(); };
template <class T> struct optional { T* operator->(); T& operator*(); T& value(); T value_or(...); };
template <class T> struct reference_wrapper { T& get(); };
template <class T> struct atomic { T load(...); T exchange(...); };
template <class T> struct future { T get(); };
template <class T> struct enable_shared_from_this { shared_ptr<T> shared_from_this(); };
template <class A, class B> struct pair { A first; B second; };

template <class T> struct __cursor { T* operator->(); T& operator*(); };
template <class T> struct __range {
  using value_type = T;
  using iterator = __cursor<T>;
  using const_iterator = __cursor<T>;
  using reverse_iterator = __cursor<T>;
  using const_reverse_iterator = __cursor<T>;
  __cursor<T> begin(); __cursor<T> cbegin(); __cursor<T> rbegin(); __cursor<T> end();
  __cursor<T> find(...); __cursor<T> lower_bound(...); __cursor<T> upper_bound(...);
  __cursor<T> erase(...);
};
template <class T> struct __sequence : __range<T> {
  T& operator[](int); T& at(int); T& front(); T& back(); T& top(); T* data(); T& emplace_back(...);
};
template <class K, class V> struct __table : __range<pair<K, V>> { V& operator[](K); V& at(K); };

template <class T> struct array : __sequence<T> {};
template <class T> struct deque : __sequence<T> {};
template <class T> struct forward_list : __sequence<T> {};
template <class T> struct initializer_list : __range<T> {};
template <class T> struct list : __sequence<T> {};
template <class T> struct multiset : __range<T> {};
template <class T> struct priority_queue : __sequence<T> {};
template <class T> struct queue : __sequence<T> {};
template <class T> struct set : __range<T> {};
template <class T> struct span : __sequence<T> {};
template <class T> struct stack : __sequence<T> {};
template <class T> struct unordered_set : __range<T> {};
template <class T> struct vector : __sequence<T> {};
template <class K, class V> struct map : __table<K, V> {};
template <class K, class V> struct multimap : __table<K, V> {};
template <class K, class V> struct unordered_map : __table<K, V> {};
struct string {};
struct string_view {};

template <class T> T move(T value) {}
template <class T> T forward(T value) {}
template <class T> unique_ptr<T> make_unique(...) {}
template <class T> shared_ptr<T> make_shared(...) {}
template <class T> shared_ptr<T> static_pointer_cast(...) {}
template <class T> shared_ptr<T> dynamic_pointer_cast(...) {}
template <class A, class B> pair<A, B> make_pair(A first, B second) {}
template <class I> I find(I first, I last, ...) {}
template <class I> I find_if(I first, I last, ...) {}
template <class I> I lower_bound(I first, I last, ...) {}
template <class I> I next(I position, ...) {}
template <class I> I prev(I position, ...) {}

}
