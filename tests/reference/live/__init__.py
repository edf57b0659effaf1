"""Random calls of every operator, for `npm run test:live`."""
