export const CONVERSIONS: Record<string, string[]> = {
  bool: [],
  string: [],
  char: ["int", "long", "float", "double"],
  byte: ["short", "int", "long", "float", "double"],
  short: ["int", "long", "float", "double"],
  int: ["long", "float", "double", "decimal"],
  long: ["float", "double", "decimal"],
  float: ["double"],
  double: ["decimal"],
  decimal: ["double"],
};

export const LIBRARY = `
class object { ToString(): string; GetType(): Type; GetHashCode(): int; Equals(?): bool }
class bool|char|byte|short|int|long|float|double|decimal|Type|Exception
class string { Length: int; Split(...?): array<string>; static Empty: string; static Format|Join|Concat(...?): string;
  Substring|Trim|Replace|ToLower|ToUpper|ToLowerInvariant|ToUpperInvariant(...?): string }
alias String = string
class ArgumentException|InvalidOperationException|NotImplementedException|NotSupportedException : Exception
class IEnumerable|IQueryable|IAsyncEnumerable|IOrderedEnumerable<T> { [element]: T; GetEnumerator(): IEnumerator<T>;
  Where|OrderBy|OrderByDescending|ThenBy|TakeWhile|SkipWhile|DistinctBy((T) => ?): IEnumerable<T>;
  Take|Skip|Distinct|Concat|Reverse|Append|Except|Union|AsEnumerable|AsQueryable|AsNoTracking(...?): IEnumerable<T>;
  Select<U>((T, int) => U): IEnumerable<U>; SelectMany<U>((T) => IEnumerable<U>): IEnumerable<U>;
  OfType|Cast<U>(): IEnumerable<U>; ToList(): List<T>; ToArray(): array<T>; ToListAsync(?): Task<List<T>>;
  First|FirstOrDefault|Single|SingleOrDefault|Last|LastOrDefault|MinBy|MaxBy((T) => ?): T; ElementAt(?): T;
  FirstAsync|FirstOrDefaultAsync|SingleAsync|SingleOrDefaultAsync((T) => ?, ?): Task<T>;
  Any|All((T) => ?): bool; Sum|Min|Max|GroupBy((T) => ?): ?; ToDictionary<K>((T) => K): Dictionary<K, T> }
class IEnumerator<T> { Current: T }
class ICollection|IReadOnlyCollection|ISet<T> : IEnumerable<T>
class IList|IReadOnlyList|Span|ReadOnlySpan|ImmutableArray|ImmutableList<T> : ICollection<T>, IReadOnlyCollection<T> { [index]: T }
class array|List|Collection<T> : IList<T>, IReadOnlyList<T> { ForEach((T) => void); Find((T) => ?): T; Length: int }
class HashSet|Queue|Stack|ConcurrentQueue|ConcurrentBag|LinkedList<T> : ICollection<T> { Dequeue|Pop|Peek(): T;
  TryDequeue|TryPop|TryPeek(T): bool }
class KeyValuePair<K, V> { Key|0: K; Value|1: V }
class IDictionary|IReadOnlyDictionary<K, V> : IEnumerable<KeyValuePair<K, V>> { [index]: V; Keys: IEnumerable<K>;
  Values: IEnumerable<V>; TryGetValue|TryRemove(K, V): bool; GetOrAdd|GetValueOrDefault(...?): V }
class Dictionary|ConcurrentDictionary|SortedDictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V>
class Task|ValueTask<T> { [await]: T; Result: T; ConfigureAwait|AsTask(?): this; static FromResult<U>(U): Task<U>;
  static Run<U>(() => U): Task<U.[await]> }
class Lazy|Nullable|AsyncLocal|ThreadLocal|IOptions<T> { Value: T }
class IServiceProvider { GetService|GetRequiredService<T>(): T }
`;
