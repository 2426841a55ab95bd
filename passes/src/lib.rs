//! The passes that turn dxilc's shader IR into DXIL.
