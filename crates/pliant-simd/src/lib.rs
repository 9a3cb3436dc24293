//! Lane types that give the same bits at every width, and vectors and matrices of them.
