// The parts of React that hand the project's own values back to it.

interface RefObject<T> {
  current: T;
}
interface Context<T> {}

type MutableRefObject<T> = RefObject<T>;
type PropsWithChildren<P> = P;
type FC<P> = (props: P) => unknown;
type FunctionComponent<P> = (props: P) => unknown;

declare class Component<P, S> {
  props: P;
  state: S;
}
declare class PureComponent<P, S> extends Component<P, S> {}

declare function createContext<T>(initial: T): Context<T>;
declare function createRef<T>(): RefObject<T>;
declare function useContext<T>(context: Context<T>): T;
declare function useRef<T>(initial: T): RefObject<T>;
declare function useState<T>(initial: T | (() => T)): [T, (next: T | ((last: T) => T)) => void];
declare function useMemo<T>(compute: () => T): T;
declare function useCallback<T>(callback: T): T;
declare function useSyncExternalStore<T>(subscribe: unknown, read: () => T): T;
declare function memo<T>(component: T): T;
declare function forwardRef<R, P, T>(render: T | ((props: P, ref: RefObject<R>) => unknown)): T;
declare function lazy<T>(load: () => Promise<{ default: T }>): T;
