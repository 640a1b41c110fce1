// Package web holds the built browser app.
package web
