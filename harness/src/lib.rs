//! Validates, runs and compares DXIL in test suites.
