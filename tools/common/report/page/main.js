// Starts the page that the data is for.
import {data} from './data.js';
import {DiffPage} from './findings.js';
import {RunPage} from './run.js';

// The page scrolls to what its address names.
history.scrollRestoration = 'manual';
(data.findings ? new DiffPage() : new RunPage()).start();
