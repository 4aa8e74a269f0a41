// Package bench holds the benchmarks behind docs/performance.md. Each runs real
// processes side by side and prints a table; run them with "task bench".
package bench
