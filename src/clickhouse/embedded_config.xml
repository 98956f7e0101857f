<!-- Written by Wadi at each start; changes are lost. -->
<clickhouse>
  <timezone>UTC</timezone>
  <mark_cache_size>134217728</mark_cache_size>
  <index_mark_cache_size>33554432</index_mark_cache_size>
  <primary_index_cache_size>67108864</primary_index_cache_size>
  <index_uncompressed_cache_size>134217728</index_uncompressed_cache_size>
  <uncompressed_cache_size>0</uncompressed_cache_size>
  <merge_tree>
    <!-- Merged parts are synced, so the parts that they replace need not linger. -->
    <old_parts_lifetime>1</old_parts_lifetime>
    <cleanup_delay_period>5</cleanup_delay_period>
    <max_cleanup_delay_period>30</max_cleanup_delay_period>
  </merge_tree>
</clickhouse>
