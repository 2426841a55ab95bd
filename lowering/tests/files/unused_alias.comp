#version 460
// A writable alias makes a buffer writable only if this entry point uses it.
// CHECK: 'name':'alone'
// CHECK-SAME: 'access':'read_only'
// CHECK-SAME: 'name':'shadowed'
// CHECK-SAME: 'access':'read_write'
layout(binding = 0) readonly buffer Alone { uint word; } alone;
layout(binding = 0) buffer Unused { uint word; } unused;
layout(binding = 1) readonly buffer Shadowed { uint word; } shadowed;
layout(binding = 1) buffer Written { uint word; } written;
void main() {
    written.word = alone.word + shadowed.word;
}
