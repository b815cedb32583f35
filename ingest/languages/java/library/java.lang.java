// Outlines hold only what carries a type from one call to the next.
import java.util.Iterator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

class Object {}
interface CharSequence { int length(); char charAt(int index); String toString(); }
interface Comparable<T> { int compareTo(T other); }
interface Runnable { void run(); }
interface Iterable<T> { Iterator<T> iterator(); default void forEach(Consumer<T> action); }

// A primitive type is its box, and it extends the types that it widens to.
class Boolean {}
class Number { int intValue(); long longValue(); double doubleValue(); }
class Double extends Number {}
class Float extends Double {}
class Long extends Float { static long parseLong(String text); }
class Integer extends Long { static int parseInt(String text); }
class Character extends Integer {}
class Short extends Integer {}
class Byte extends Short {}

// The class of `T[]`.
class Array<T> implements Iterable<T> { T element; int length; Array<T> clone(); }

class String implements CharSequence, Comparable<String> {
    static String format(Object... parts);
    static String valueOf(Object... parts);
    static String join(Object... parts);
    String formatted(Object... parts);
    String substring(int... range);
    String replace(Object old, Object replacement);
    String toLowerCase(Object... locale);
    String toUpperCase(Object... locale);
    String trim();
    String strip();
    String[] split(Object... pattern);
    byte[] getBytes(Object... charset);
    char[] toCharArray();
}
class StringBuilder implements CharSequence { StringBuilder append(Object... parts); }
class Enum<E> implements Comparable<E> { String name(); int ordinal(); }
class Class<T> {
    T cast(Object value);
    T newInstance();
    T[] getEnumConstants();
    String getName();
    String getSimpleName();
    java.lang.reflect.Constructor<T> getConstructor(Object... types);
    java.lang.reflect.Constructor<T> getDeclaredConstructor(Object... types);
}
class ThreadLocal<T> { static <S> ThreadLocal<S> withInitial(Supplier<S> supplier); T get(); }
class InheritableThreadLocal<T> extends ThreadLocal<T> {}
class ClassValue<T> { T get(Object type); }
