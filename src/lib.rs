//! Compiles shaders to DXIL, the shader format of Direct3D 12.

mod op_table;
