export const CONVERSIONS: Record<string, string[]> = {
  boolean: ["Boolean"],
  byte: ["short", "int", "long", "float", "double", "Byte", "Number"],
  short: ["int", "long", "float", "double", "Short", "Number"],
  char: ["int", "long", "float", "double", "Character"],
  int: ["long", "float", "double", "Integer", "Number"],
  long: ["float", "double", "Long", "Number"],
  float: ["double", "Float", "Number"],
  double: ["Double", "Number"],
  Boolean: ["boolean"],
  Byte: ["byte", "short", "int", "long", "float", "double"],
  Short: ["short", "int", "long", "float", "double"],
  Character: ["char", "int", "long", "float", "double"],
  Integer: ["int", "long", "float", "double"],
  Long: ["long", "float", "double"],
  Float: ["float", "double"],
  Double: ["double"],
  String: [],
  Class: [],
};

const boxed = (type: string, primitive: string): string =>
  `class ${type} : Number, Comparable<${type}> { static valueOf(...?): ${type}; static parse${type}|parseInt(...?): ${primitive};
  static MAX_VALUE|MIN_VALUE|NaN|POSITIVE_INFINITY|NEGATIVE_INFINITY: ${primitive} }`;

export const LIBRARY = `
class Object { toString(): String; getClass(): Class<?>; hashCode(): int; equals(Object): boolean }
class boolean|byte|short|char|int|long|float|double
class array<T> { [index]: T; [element]: T; length: int; clone(): this }
class Comparable<T> { compareTo(T): int }
class CharSequence { length(): int; charAt(int): char }
class String : CharSequence, Comparable<String> { split(...?): array<String>; getBytes(...?): array<byte>;
  toCharArray(): array<char>; indexOf|lastIndexOf(...?): int;
  substring|trim|strip|replace|replaceAll|toLowerCase|toUpperCase|repeat|concat|formatted|intern(...?): String;
  isEmpty|startsWith|endsWith|contains|matches(...?): boolean; static format|valueOf|join(...?): String }
class StringBuilder|StringBuffer : CharSequence, Appendable { append|insert|reverse(...?): this }
class Number { intValue(): int; longValue(): long; doubleValue(): double; floatValue(): float;
  shortValue(): short; byteValue(): byte }
${[boxed("Integer", "int"), boxed("Long", "long"), boxed("Double", "double"), boxed("Float", "float"), boxed("Short", "short"), boxed("Byte", "byte")].join("\n")}
class BigDecimal|BigInteger : Number
class AtomicInteger : Number { get|incrementAndGet|getAndIncrement(): int }
class AtomicLong : Number { get|incrementAndGet|getAndIncrement(): long }
class AtomicBoolean { get(): boolean }
class Math { static min|max|abs<T>(...T): T }
class Boolean { static TRUE|FALSE: Boolean; static valueOf(?): Boolean; static parseBoolean(?): boolean;
  booleanValue(): boolean }
class Character { static valueOf(?): Character; charValue(): char }
class Class<T> : Type { cast|newInstance(...?): T; getName|getSimpleName|getCanonicalName(): String;
  getSuperclass|getComponentType|getDeclaringClass(): Class<?>; getEnumConstants(): array<T>;
  getGenericSuperclass(): Type; getAnnotation|getDeclaredAnnotation<A>(Class<A>): A;
  getConstructor|getDeclaredConstructor(...?): Constructor<T> }
class Constructor<T> : AccessibleObject { newInstance(...?): T }
class Field|Method : AccessibleObject { getName(): String; getType|getReturnType|getDeclaringClass(): Class<?>;
  getGenericType|getGenericReturnType(): Type; getAnnotation<A>(Class<A>): A }
class Enum<E> { name(): String; ordinal(): int }
class Throwable { getMessage(): String; getCause(): Throwable }
class Exception|Error : Throwable
class RuntimeException|IOException : Exception
class IllegalArgumentException|IllegalStateException|UnsupportedOperationException|NullPointerException : RuntimeException
class NumberFormatException : IllegalArgumentException
class Iterator|ListIterator|Enumeration<T> { next|previous|nextElement(): T }
class Iterable<T> { [element]: T; iterator(): Iterator<T>; forEach((T) => void) }
class Collection<T> : Iterable<T> { stream|parallelStream(): Stream<T>; size(): int; removeIf((T) => ?);
  toArray<A>(A): A; isEmpty|contains(...?): boolean }
class List<T> : Collection<T> { get|remove|set|getFirst|getLast|removeFirst|removeLast(...?): T;
  subList|reversed(...?): List<T>; listIterator(?): Iterator<T>; sort((T, T) => ?);
  static of<E>(...E): List<E>; static copyOf<E>(Collection<E>): List<E> }
class Set<T> : Collection<T> { static of<E>(...E): Set<E>; static copyOf<E>(Collection<E>): Set<E> }
class Queue|Deque|BlockingQueue<T> : Collection<T> {
  peek|poll|pop|take|remove|element|peekFirst|peekLast|pollFirst|pollLast|getFirst|getLast|removeFirst|removeLast(...?): T }
class ArrayList|CopyOnWriteArrayList|Vector|AbstractList|ImmutableList<T> : List<T> { [new](Collection<T>) }
class LinkedList|Stack<T> : List<T>, Deque<T> { [new](Collection<T>) }
class ArrayDeque|PriorityQueue|ConcurrentLinkedQueue|LinkedBlockingQueue<T> : Deque<T>, Queue<T> { [new](Collection<T>) }
class HashSet|LinkedHashSet|TreeSet|SortedSet|NavigableSet|EnumSet|AbstractSet<T> : Set<T> { [new](Collection<T>);
  first|last(): T }
class Entry|SimpleEntry<K, V> { getKey(): K; getValue(): V }
class Map<K, V> { get|remove|put|putIfAbsent|getOrDefault|replace(...?): V; computeIfAbsent(K, (K) => V): V;
  compute|computeIfPresent(K, (K, V) => V): V; merge(K, V, (V, V) => V): V; forEach((K, V) => void); size(): int;
  keySet(): Set<K>; values(): Collection<V>; entrySet(): Set<Entry<K, V>>; static Entry: typeof Entry;
  static of<A, B>(A, B, ...?): Map<A, B> }
class HashMap|LinkedHashMap|TreeMap|SortedMap|NavigableMap|ConcurrentMap|ConcurrentHashMap|IdentityHashMap|WeakHashMap|EnumMap|AbstractMap|Hashtable<K, V> : Map<K, V> {
  [new](Map<K, V>) }
class Optional<T> { get|orElse|orElseGet|orElseThrow(...?): T; map<U>((T) => U): Optional<U>;
  flatMap<U>((T) => Optional<U>): Optional<U>; filter((T) => ?): Optional<T>; ifPresent|ifPresentOrElse((T) => void, ?);
  stream(): Stream<T>; or(?): Optional<T>; static of|ofNullable<E>(E): Optional<E> }
class Stream<T> { filter|peek|takeWhile|dropWhile((T) => ?): Stream<T>; sorted((T, T) => ?): Stream<T>;
  distinct|limit|skip|parallel(...?): Stream<T>; map<U>((T) => U): Stream<U>; flatMap<U>((T) => Stream<U>): Stream<U>;
  forEach|forEachOrdered|anyMatch|allMatch|noneMatch|mapToInt|mapToLong|mapToDouble((T) => ?): ?;
  findFirst|findAny(): Optional<T>; min|max|reduce((T, T) => ?): Optional<T>; toList(): List<T>;
  iterator(): Iterator<T>; static of<E>(...E): Stream<E> }
class Supplier|Callable|Provider<T> { [call](): T; get|call(): T }
class Consumer|Predicate<T> { [call](T) }
class BiConsumer|BiPredicate<A, B> { [call](A, B) }
class Function<A, R> { [call](A): R; apply(A): R }
class BiFunction<A, B, R> { [call](A, B): R; apply(A, B): R }
class UnaryOperator<T> : Function<T, T>
class BinaryOperator<T> : BiFunction<T, T, T>
class Comparator<T> { [call](T, T): int }
class ThreadLocal|AtomicReference|WeakReference|SoftReference|Future<T> { get|getAndSet(...?): T }
class CompletableFuture|CompletionStage<T> : Future<T> { join(): T; thenApply<U>((T) => U): CompletableFuture<U>;
  thenCompose<U>((T) => CompletableFuture<U>): CompletableFuture<U>; thenAccept((T) => void): ? }
class Objects { static requireNonNull|requireNonNullElse<T>(T, ...?): T; static toString(...?): String }
class Arrays { static asList<T>(...T): List<T>; static stream<T>(array<T>): Stream<T>; static copyOf<T>(T, ?): T;
  static toString(?): String }
class Collections { static unmodifiableList|unmodifiableSet|unmodifiableMap|unmodifiableCollection|synchronizedList|synchronizedMap<T>(T): T;
  static singletonList<T>(T): List<T>; static singleton<T>(T): Set<T>; static singletonMap<K, V>(K, V): Map<K, V>;
  static emptyList(): List<?>; static emptySet(): Set<?>; static emptyMap(): Map<?, ?> }
class File { toPath(): Path; getName|getPath|getAbsolutePath(): String; getParentFile|getAbsoluteFile(): File }
class Path { toFile(): File; resolve|getParent|getFileName|toAbsolutePath|normalize(...?): Path; static of(...?): Path }
class Paths { static get(...?): Path }
class Files { static newInputStream(...?): InputStream; static newOutputStream(...?): OutputStream;
  static readAllBytes(?): array<byte>; static readString(...?): String; static newBufferedReader(...?): Reader }
class Charset { name|displayName(): String; static forName|defaultCharset(?): Charset }
class StandardCharsets { static UTF_8|UTF_16|US_ASCII|ISO_8859_1: Charset }
class Pattern { static compile(...?): Pattern }
class InputStream|OutputStream : Closeable
class ByteArrayInputStream|FileInputStream|BufferedInputStream|GZIPInputStream|FilterInputStream : InputStream
class ByteArrayOutputStream|FileOutputStream|BufferedOutputStream|PrintStream : OutputStream { toByteArray(): array<byte> }
class Reader : Readable
class StringReader|InputStreamReader|BufferedReader|FileReader|CharArrayReader : Reader
class Writer : Appendable
class StringWriter|OutputStreamWriter|BufferedWriter|FileWriter|PrintWriter|CharArrayWriter : Writer
`;
