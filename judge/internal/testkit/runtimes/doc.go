// Package runtimes tests that ordinary programs, in each common language, do the
// same in every mode of the sandbox as they do without it.
package runtimes
