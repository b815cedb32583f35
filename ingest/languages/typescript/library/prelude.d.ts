// The parts of the standard library through which the project's own objects travel.

type Partial<T> = T;
type Required<T> = T;
type Readonly<T> = T;
type NonNullable<T> = T;
type NoInfer<T> = T;
type Pick<T, K> = T;
type Omit<T, K> = T;
type Exclude<T, U> = T;
type Extract<T, U> = T;
type ReadonlyArray<T> = Array<T>;
type ArrayLike<T> = Array<T>;
type ReadonlySet<T> = Set<T>;
type ReadonlyMap<K, V> = Map<K, V>;
type AsyncIterable<T> = Iterable<T>;
type IterableIterator<T> = Iterator<T>;
type AsyncIterator<T> = Iterator<T>;
type AsyncIterableIterator<T> = Iterator<T>;
type Generator<T> = Iterator<T>;
type AsyncGenerator<T> = Iterator<T>;

interface Record<K, V> {
  [key: string]: V;
}

interface Iterable<T> {
  [Symbol.iterator](): Iterator<T>;
}

interface IteratorResult<T> {
  value: T;
}

interface Iterator<T> extends Iterable<T> {
  next(): IteratorResult<T>;
  toArray(): T[];
  forEach(visit: (item: T) => void): void;
  map<U>(change: (item: T) => U): Iterator<U>;
  filter(test: (item: T) => unknown): Iterator<T>;
  find(test: (item: T) => unknown): T;
}

declare class Array<T> implements Iterable<T> {
  [index: number]: T;
  static from<U>(items: Iterable<U>): U[];
  static from<U, V>(items: Iterable<U>, change: (item: U) => V): V[];
  static of<U>(...items: U[]): U[];
  static isArray(value: unknown): value is unknown[];
  at(index: number): T;
  pop(): T;
  shift(): T;
  push(...items: T[]): number;
  unshift(...items: T[]): number;
  concat(...more: unknown[]): T[];
  slice(): T[];
  splice(): T[];
  toSpliced(): T[];
  reverse(): T[];
  toReversed(): T[];
  with(index: number, item: T): T[];
  fill(item: T): T[];
  join(): string;
  sort(compare?: (a: T, b: T) => number): T[];
  toSorted(compare?: (a: T, b: T) => number): T[];
  forEach(visit: (item: T, index: number, all: T[]) => void): void;
  map<U>(change: (item: T, index: number, all: T[]) => U): U[];
  flatMap<U>(change: (item: T, index: number, all: T[]) => U | U[]): U[];
  flat(): T;
  filter(test: (item: T, index: number, all: T[]) => unknown): T[];
  find(test: (item: T, index: number, all: T[]) => unknown): T;
  findLast(test: (item: T) => unknown): T;
  findIndex(test: (item: T) => unknown): number;
  findLastIndex(test: (item: T) => unknown): number;
  some(test: (item: T, index: number, all: T[]) => unknown): boolean;
  every(test: (item: T, index: number, all: T[]) => unknown): boolean;
  reduce(add: (total: T, item: T) => T): T;
  reduce<U>(add: (total: U, item: T) => unknown, start: U): U;
  reduceRight(add: (total: T, item: T) => T): T;
  reduceRight<U>(add: (total: U, item: T) => unknown, start: U): U;
  values(): Iterator<T>;
  entries(): Iterator<[number, T]>;
}

declare class Set<T> implements Iterable<T> {
  constructor(items?: Iterable<T>);
  add(item: T): this;
  forEach(visit: (item: T) => void): void;
  keys(): Iterator<T>;
  values(): Iterator<T>;
  entries(): Iterator<[T, T]>;
  union(other: Set<T>): Set<T>;
  intersection(other: unknown): Set<T>;
  difference(other: unknown): Set<T>;
}

declare class Map<K, V> implements Iterable<[K, V]> {
  constructor(entries?: Iterable<[K, V]>);
  static groupBy<G, U>(items: Iterable<U>, key: (item: U) => G): Map<G, U[]>;
  get(key: K): V;
  set(key: K, value: V): this;
  forEach(visit: (value: V, key: K) => void): void;
  keys(): Iterator<K>;
  values(): Iterator<V>;
  entries(): Iterator<[K, V]>;
}

declare class WeakMap<K, V> {
  get(key: K): V;
  set(key: K, value: V): this;
}

declare class WeakSet<T> {}

declare class WeakRef<T> {
  constructor(target: T);
  deref(): T;
}

interface PromiseLike<T> {
  then<U>(next: (value: T) => U | PromiseLike<U>): Promise<U>;
}

declare class Promise<T> implements PromiseLike<T> {
  constructor(start: (resolve: (value: T) => void, reject: () => void) => void);
  static resolve<U>(value: U | PromiseLike<U>): Promise<U>;
  static all<U>(items: Iterable<U | PromiseLike<U>>): Promise<U[]>;
  static allSettled<U>(items: Iterable<U | PromiseLike<U>>): Promise<IteratorResult<U>[]>;
  static race<U>(items: Iterable<U | PromiseLike<U>>): Promise<U>;
  static any<U>(items: Iterable<U | PromiseLike<U>>): Promise<U>;
  catch(recover: (error: unknown) => unknown): Promise<T>;
  finally(finish: () => void): Promise<T>;
}

declare class Object {
  static assign<A, B, C>(target: A, source: B, more?: C): C & B & A;
  static create<A>(prototype: A): A;
  static freeze<A>(value: A): A;
  static seal<A>(value: A): A;
  static defineProperty<A>(target: A): A;
  static defineProperties<A>(target: A): A;
  static keys(value: unknown): string[];
  static values<V>(table: { [key: string]: V }): V[];
  static entries<V>(table: { [key: string]: V }): [string, V][];
  static fromEntries<V>(entries: Iterable<[unknown, V]>): Record<string, V>;
  static groupBy<U>(items: Iterable<U>, key: (item: U) => unknown): Record<string, U[]>;
}

interface ProxyHandler<T> {
  [trap: string]: (target: T) => unknown;
}

declare function Proxy<T>(target: T, handler: ProxyHandler<T>): T;

declare class String {
  split(): string[];
  slice(): string;
  substring(): string;
  trim(): string;
  replace(): string;
  replaceAll(): string;
  toLowerCase(): string;
  toUpperCase(): string;
}

declare class Number {}

declare class Boolean {}

declare class Date {}

declare class RegExp {}

// The matchers of a test runner are never the project's methods.
interface Matchers {}
declare function expect(value: unknown): Matchers;

// What the compilers of Svelte and Vue provide.
declare function $state<T>(value: T): T;
declare function $derived<T>(value: T): T;
declare function defineProps<T>(): T;
declare function withDefaults<T>(props: T): T;
