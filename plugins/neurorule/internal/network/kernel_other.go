//go:build !(amd64 || arm64) || purego

package network

func vectorKernels() (*kernels, bool) { return nil, false }
