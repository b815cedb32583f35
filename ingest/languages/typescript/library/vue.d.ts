// The parts of Vue that hand the project's own values back to it.

interface Ref<T> {
  value: T;
}

type ShallowRef<T> = Ref<T>;
type ComputedRef<T> = Ref<T>;

declare function ref<T>(value: T): Ref<T>;
declare function shallowRef<T>(value: T): Ref<T>;
declare function computed<T>(read: () => T): Ref<T>;
declare function reactive<T>(value: T): T;
declare function shallowReactive<T>(value: T): T;
declare function readonly<T>(value: T): T;
declare function markRaw<T>(value: T): T;
declare function toRaw<T>(value: T): T;
declare function unref<T>(value: T | Ref<T>): T;
declare function inject<T>(key: unknown, fallback?: T): T;
declare function defineComponent<T>(options: T): T;
