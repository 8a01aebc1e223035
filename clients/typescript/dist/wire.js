// Written from the server's OpenAPI document by: go test ./tools/clients -run WireTypes -update
export {};
