// Package conformance holds the tests that every game must pass, whether it is
// built in or an outside referee under examples/:
//
//   - the same seed gives the same record;
//   - any seat can fault at any request, and gains nothing by it;
//   - a seat's messages don't depend on what is hidden from it;
//   - its traffic fits the schemas.
//
// They add to the checks of judge check --referee what only a fixture can tell.
// A new game is found by itself, and needs an entry in fixtures_test.go.
package conformance
