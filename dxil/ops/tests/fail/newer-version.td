// dxilc-ops 2
//           ^ this op file has version 2, and this dxilc reads 1
