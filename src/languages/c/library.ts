export const CONVERSIONS: Record<string, string[]> = {
  bool: ["int", "double"],
  int: ["double", "bool", "char"],
  double: ["int", "bool"],
  char: ["string", "string_view", "int"],
};

export const LIBRARY = `
class bool|int|double|char
class string|string_view { c_str|data(): char; size|length(): int; substr(...?): this }
class unique_ptr|shared_ptr|optional|reference_wrapper|atomic|StatusOr<T> { [arrow]: T; get|release|value|value_or|load(...?): T }
class weak_ptr<T> { lock(): shared_ptr<T> }
class iterator<T> { [arrow]: T }
class pair<A, B> { first|0: A; second|1: B }
class vector|deque|list|array|span|set|unordered_set|multiset|queue|stack|priority_queue|initializer_list<T> {
  [index]: T; [element]: T; at|front|back|top|emplace_back|data(...?): T; size(): int;
  begin|end|cbegin|rbegin|find|lower_bound|upper_bound|erase(...?): iterator<T>;
  static iterator|const_iterator|reverse_iterator: typeof iterator<T> }
class map|unordered_map|multimap|flat_hash_map<K, V> { [index]: V; [element]: pair<K, V>; at(?): V; size(): int;
  begin|end|cbegin|find|lower_bound|upper_bound(...?): iterator<pair<K, V>>;
  static iterator|const_iterator: typeof iterator<pair<K, V>> }
function make_unique|make_shared|static_pointer_cast|dynamic_pointer_cast<T>(...?): unique_ptr<T>
function move|forward|min|max|ref|cref|exchange<T>(T, ...?): T
function make_pair<A, B>(A, B): pair<A, B>
function to_string(?): string
`;
