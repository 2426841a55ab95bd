// dxilc-ops next
//           ^ expected the version of the op file
