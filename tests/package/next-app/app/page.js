'use client';
// Shows the report of a run in the browser.
import { createElement, useEffect, useState } from 'react';
import { run } from '../site/run.js';

export default function Page() {
  const [report, setReport] = useState();
  useEffect(() => {
    run(new URLSearchParams(location.search).get('threads')).then(setReport);
  }, []);
  return report ? createElement('output', null, report) : null;
}
