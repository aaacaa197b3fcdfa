export const LIBRARY = `
class Iterable|Collection|Reversible|KeysView|ValuesView<T> { __iter__(): Iterator<T> }
class Iterator<T> : Iterable<T> { __next__(): T }
class Generator<T, S, R> : Iterator<T> { send(S): T }
class AsyncIterable<T> { __aiter__(): AsyncIterator<T> }
class AsyncIterator<T> : AsyncIterable<T> { __anext__(): Awaitable<T> }
class AsyncGenerator<T, S> : AsyncIterator<T>
class Awaitable<T> { [await]: T }
class Coroutine<Y, S, T> : Awaitable<T>
class Future|Task<T> : Awaitable<T> { result(): T }
class Sequence<T> : Iterable<T> { __getitem__(?): T }
class list|tuple|deque|MutableSequence<T> : Sequence<T> { __init__(Iterable<T>); pop|popleft(?): T; copy(): this }
class set|frozenset|AbstractSet|MutableSet|WeakSet<T> : Iterable<T> { __init__(Iterable<T>); pop(): T;
  copy|union|difference|intersection(...?): this }
class Mapping<K, V> : Iterable<K> { __getitem__(?): V; get|pop|setdefault(...?): V; values(): Iterable<V>;
  keys(): Iterable<K>; items(): Iterable<[K, V]>; popitem(): [K, V]; copy(): this }
class dict|MutableMapping|OrderedDict|ChainMap|UserDict|WeakKeyDictionary|WeakValueDictionary<K, V> : Mapping<K, V> {
  __init__(Mapping<K, V>) }
class defaultdict<K, V> : Mapping<K, V> { __init__(() => V) }
alias List<T> = list<T>
alias Deque<T> = deque<T>
alias Set|FrozenSet<T> = set<T>
alias Dict|DefaultDict<K, V> = dict<K, V>
class Queue|LifoQueue|PriorityQueue|SimpleQueue<T> { get|get_nowait(...?): T }
class ContextManager|AbstractContextManager<T> { __enter__(): T }
class AsyncContextManager|AbstractAsyncContextManager<T> { __aenter__(): Awaitable<T> }
class ref|ReferenceType<T> { __init__(T); __call__(): T }
class ContextVar<T> { get(?): T }
class Generic|Protocol<A, B, C, D>
class object|ABC|int|float|bool
class str|bytes : Sequence<this> { split|rsplit|splitlines|partition|rpartition(...?): list<this>;
  strip|lstrip|rstrip|lower|upper|title|replace|format|join|removeprefix|removesuffix|capitalize(...?): this;
  encode(...?): bytes; decode(...?): str }
function sorted<T>(Iterable<T>): list<T>
function reversed|iter|cycle|islice<T>(Iterable<T>, ...?): Iterator<T>
function chain<T>(...Iterable<T>): Iterator<T>
function filter<T>((T) => ?, Iterable<T>): Iterator<T>
function map<T, U>((T) => U, Iterable<T>): Iterator<U>
function enumerate<T>(Iterable<T>, ?): Iterator<[int, T]>
function zip<A, B, C>(Iterable<A>, Iterable<B>, Iterable<C>): Iterator<[A, B, C]>
function next|min|max<T>(Iterable<T>, ...?): T
function copy|deepcopy|replace|proxy|partial|update_wrapper<T>(T, ...?): T
function closing|nullcontext<T>(T): ContextManager<T>
function create_task|ensure_future|wait_for|shield<T>(Awaitable<T>, ...?): Task<T>
function run<T>(Awaitable<T>): T
function len|id|hash(?): int
function repr(?): str
function range(...?): Sequence<int>
`;
