// Package host finds, starts and stops plugins.
package host

// Version is the version of nrhost. A release build sets it at link time.
var Version = "0.3.0-dev"
