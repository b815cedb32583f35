// A Zustand store hands its state to selectors.

interface Store<T> {
  (): T;
  <U>(select: (state: T) => U): U;
  getState(): T;
  subscribe(listen: (state: T, previous: T) => void): void;
}

type StateCreator<T> = (set: (change: (state: T) => unknown) => void, get: () => T) => T;

declare function create<T>(): (start: StateCreator<T>) => Store<T>;
declare function create<T>(start: StateCreator<T>): Store<T>;
