// Angular's injector and signals.

interface Signal<T> {
  (): T;
}

declare function inject<T>(token: new () => T): T;
declare function signal<T>(value: T): Signal<T>;
declare function computed<T>(read: () => T): Signal<T>;
declare function input<T>(value?: T): Signal<T>;
