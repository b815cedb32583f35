class Reference<T> { T get(); }
class WeakReference<T> extends Reference<T> { WeakReference(T referent, Object... queue) {} }
class SoftReference<T> extends Reference<T> { SoftReference(T referent, Object... queue) {} }
class ReferenceQueue<T> { Reference<T> poll(); Reference<T> remove(long... timeout); }
