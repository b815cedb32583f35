// A Pinia store has the state, getters and actions that define it.

declare function defineStore<S>(id: string, setup: () => S, options?: unknown): () => S;
declare function defineStore<S, G, A>(
  id: string,
  options: { state: () => S; getters: G; actions: A },
): () => A & G & S;
