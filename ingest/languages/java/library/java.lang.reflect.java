class Constructor<T> { T newInstance(Object... arguments); }
