// Generated from the server's OpenAPI document by `npm run api-types`.

export interface paths {
    "/api/v1/session": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Who is calling
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: never;
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Session"];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        /**
         * Sign in: set a cookie that stands for the request's token
         * @description Once a token exists, needs the role viewer.
         */
        post: {
            parameters: {
                query?: never;
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Session"];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        /**
         * Sign out
         * @description Once a token exists, needs the role viewer.
         */
        delete: {
            parameters: {
                query?: never;
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                204: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content?: never;
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/tokens": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The tokens, without their secrets
         * @description Once a token exists, needs the role admin.
         */
        get: {
            parameters: {
                query?: never;
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Token"][];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        /**
         * Create a token
         * @description Once a token exists, needs the role admin.
         */
        post: {
            parameters: {
                query?: never;
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: {
                content: {
                    "application/json": components["schemas"]["TokenRequest"];
                };
            };
            responses: {
                /** @description Success */
                201: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["NewToken"];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/tokens/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Revoke a token, and sign out those who used it
         * @description Once a token exists, needs the role admin.
         */
        delete: {
            parameters: {
                query?: never;
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path: {
                    id: string;
                };
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                204: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content?: never;
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/endpoints": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Every endpoint, with the role that it needs
         * @description Once a token exists, needs the role admin.
         */
        get: {
            parameters: {
                query?: never;
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Endpoint"][];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/data/executions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Store executions: one, an array or JSON lines
         * @description Once a token exists, needs the role agent.
         */
        post: {
            parameters: {
                query?: never;
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: {
                content: {
                    "application/json": components["schemas"]["ExecutionInput"] | components["schemas"]["ExecutionInput"][];
                };
            };
            responses: {
                /** @description Success */
                202: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Receipt"];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/data/diagrams": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Store diagrams: one, an array or JSON lines
         * @description Once a token exists, needs the role agent.
         */
        post: {
            parameters: {
                query?: never;
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: {
                content: {
                    "application/json": components["schemas"]["DiagramInput"] | components["schemas"]["DiagramInput"][];
                };
            };
            responses: {
                /** @description Success */
                202: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Receipt"];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/data/metrics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Store metrics: one, an array or JSON lines
         * @description Once a token exists, needs the role agent.
         */
        post: {
            parameters: {
                query?: never;
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: {
                content: {
                    "application/json": components["schemas"]["MetricInput"] | components["schemas"]["MetricInput"][];
                };
            };
            responses: {
                /** @description Success */
                202: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Receipt"];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/data/logs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Store logs: one, an array or JSON lines
         * @description Once a token exists, needs the role agent.
         */
        post: {
            parameters: {
                query?: never;
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: {
                content: {
                    "application/json": components["schemas"]["LogInput"] | components["schemas"]["LogInput"][];
                };
            };
            responses: {
                /** @description Success */
                202: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Receipt"];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/traces": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Store OpenTelemetry traces: OTLP as protobuf or JSON
         * @description Once a token exists, needs the role agent.
         */
        post: {
            parameters: {
                query?: never;
                header?: never;
                path?: never;
                cookie?: never;
            };
            requestBody?: {
                content: {
                    "application/json": unknown;
                    "application/x-protobuf": unknown;
                };
            };
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": unknown;
                        "application/x-protobuf": unknown;
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["OtlpStatus"];
                        "application/x-protobuf": unknown;
                    };
                };
            };
        };
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/logs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Store OpenTelemetry logs: OTLP as protobuf or JSON
         * @description Once a token exists, needs the role agent.
         */
        post: {
            parameters: {
                query?: never;
                header?: never;
                path?: never;
                cookie?: never;
            };
            requestBody?: {
                content: {
                    "application/json": unknown;
                    "application/x-protobuf": unknown;
                };
            };
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": unknown;
                        "application/x-protobuf": unknown;
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["OtlpStatus"];
                        "application/x-protobuf": unknown;
                    };
                };
            };
        };
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/metrics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Store OpenTelemetry metrics: OTLP as protobuf or JSON
         * @description Once a token exists, needs the role agent.
         */
        post: {
            parameters: {
                query?: never;
                header?: never;
                path?: never;
                cookie?: never;
            };
            requestBody?: {
                content: {
                    "application/json": unknown;
                    "application/x-protobuf": unknown;
                };
            };
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": unknown;
                        "application/x-protobuf": unknown;
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["OtlpStatus"];
                        "application/x-protobuf": unknown;
                    };
                };
            };
        };
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/search/executions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Find executions
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: {
                    environment?: string;
                    application?: string;
                    routeId?: string;
                    timeFrom?: string;
                    /** @description Excluded */
                    timeTo?: string;
                    /** @description Any of RUNNING, COMPLETED, FAILED, ABANDONED and INCOMPLETE, between commas */
                    status?: string;
                    instanceId?: string;
                    correlationId?: string;
                    /** @description A whole execution, exchange, correlation or trace id */
                    id?: string;
                    /** @description As the top errors name it */
                    errorType?: string;
                    /** @description Executions that ran this step */
                    processorId?: string;
                    durationMin?: number;
                    durationMax?: number;
                    /** @description key:value, of the execution or one of its steps */
                    attr?: string[];
                    /** @description Whole words in bodies, header and attribute values and errors. Indexed */
                    word?: string;
                    /** @description A substring of ids, attribute values, bodies, headers or errors */
                    text?: string;
                    textInBody?: string;
                    textInHeaders?: string;
                    textInErrors?: string;
                    sort?: "newest" | "oldest" | "slowest" | "fastest";
                    /** @description 50 by default, at most 500 */
                    limit?: number;
                    /** @description The nextCursor of the page before */
                    cursor?: string;
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["ExecutionPage"];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        /**
         * Find executions, with the filters in the body
         * @description Once a token exists, needs the role viewer.
         */
        post: {
            parameters: {
                query?: never;
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: {
                content: {
                    "application/json": components["schemas"]["ExecutionSearch"];
                };
            };
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["ExecutionPage"];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/search/executions/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Stream every match
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: {
                    environment?: string;
                    application?: string;
                    routeId?: string;
                    timeFrom?: string;
                    /** @description Excluded */
                    timeTo?: string;
                    /** @description Any of RUNNING, COMPLETED, FAILED, ABANDONED and INCOMPLETE, between commas */
                    status?: string;
                    instanceId?: string;
                    correlationId?: string;
                    /** @description A whole execution, exchange, correlation or trace id */
                    id?: string;
                    /** @description As the top errors name it */
                    errorType?: string;
                    /** @description Executions that ran this step */
                    processorId?: string;
                    durationMin?: number;
                    durationMax?: number;
                    /** @description key:value, of the execution or one of its steps */
                    attr?: string[];
                    /** @description Whole words in bodies, header and attribute values and errors. Indexed */
                    word?: string;
                    /** @description A substring of ids, attribute values, bodies, headers or errors */
                    text?: string;
                    textInBody?: string;
                    textInHeaders?: string;
                    textInErrors?: string;
                    sort?: "newest" | "oldest" | "slowest" | "fastest";
                    format?: "csv" | "jsonl";
                    /** @description Every match by default */
                    limit?: number;
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "text/csv": unknown;
                        "application/x-ndjson": unknown;
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/search/attributes/keys": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Suggest attribute keys
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: {
                    environment?: string;
                    application?: string;
                    routeId?: string;
                    timeFrom?: string;
                    timeTo?: string;
                    prefix?: string;
                    /** @description 20 by default, at most 500 */
                    limit?: number;
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": string[];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/search/attributes/values": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Suggest an attribute's values
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query: {
                    environment?: string;
                    application?: string;
                    routeId?: string;
                    timeFrom?: string;
                    timeTo?: string;
                    prefix?: string;
                    /** @description 20 by default, at most 500 */
                    limit?: number;
                    key: string;
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": string[];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/logs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Find log lines, newest first
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: {
                    environment?: string;
                    application?: string;
                    /** @description 50 by default, at most 500 */
                    limit?: number;
                    /** @description The nextCursor of the page before */
                    cursor?: string;
                    /** @description Levels between commas */
                    level?: string;
                    exchangeId?: string;
                    traceId?: string;
                    instanceId?: string;
                    /** @description A substring of the message, logger name or stack trace */
                    q?: string;
                    /** @description Also timeFrom */
                    from?: string;
                    /** @description Also timeTo. Excluded */
                    to?: string;
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["LogPage"];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/executions/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * One execution, with a page of its steps
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: {
                    environment?: string;
                    application?: string;
                    routeId?: string;
                    /** @description With the filters, picks among executions that share the id */
                    startTime?: string;
                    stepOffset?: number;
                    /** @description 1000 by default, at most 10000 */
                    stepLimit?: number;
                    /** @description Only steps of this status */
                    stepStatus?: "RUNNING" | "COMPLETED" | "FAILED";
                    /** @description Only runs of this step */
                    processorId?: string;
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path: {
                    id: string;
                };
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Execution"];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/executions/{id}/correlated": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Those of its environment that share its correlation id, oldest first
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: {
                    environment?: string;
                    application?: string;
                    routeId?: string;
                    /** @description With the filters, picks among executions that share the id */
                    startTime?: string;
                    /** @description 50 by default, at most 500 */
                    limit?: number;
                    /** @description The nextCursor of the page before */
                    cursor?: string;
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path: {
                    id: string;
                };
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["ExecutionPage"];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/executions/{id}/logs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Its log lines, oldest first
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: {
                    environment?: string;
                    application?: string;
                    routeId?: string;
                    /** @description With the filters, picks among executions that share the id */
                    startTime?: string;
                    /** @description 50 by default, at most 500 */
                    limit?: number;
                    /** @description The nextCursor of the page before */
                    cursor?: string;
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path: {
                    id: string;
                };
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["LogPage"];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/search/stats": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Totals, with the previous day's and today's
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: {
                    environment?: string;
                    application?: string;
                    routeId?: string;
                    /** @description Widened to a whole minute. 24 hours before `to` by default */
                    from?: string;
                    /** @description Excluded, and widened to a whole minute. Now by default */
                    to?: string;
                    /** @description An IANA time zone; UTC by default */
                    tz?: string;
                    /** @description Counts this step's runs instead of executions */
                    processorId?: string;
                    /** @description By default the one stored for the route or application, else 300 */
                    thresholdMs?: number;
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Stats"];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/search/stats/timeseries": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Totals over time
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: {
                    environment?: string;
                    application?: string;
                    routeId?: string;
                    /** @description Widened to a whole minute. 24 hours before `to` by default */
                    from?: string;
                    /** @description Excluded, and widened to a whole minute. Now by default */
                    to?: string;
                    /** @description An IANA time zone; UTC by default */
                    tz?: string;
                    /** @description Counts this step's runs instead of executions */
                    processorId?: string;
                    /** @description 24 by default, at most 1440 and one a minute. Widths differ by a minute at most */
                    buckets?: number;
                    /** @description Instead of buckets: the hours or days of tz */
                    interval?: "hour" | "day";
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Timeseries"];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/search/stats/timeseries/by-app": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Each application's totals over time
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: {
                    environment?: string;
                    application?: string;
                    routeId?: string;
                    /** @description Widened to a whole minute. 24 hours before `to` by default */
                    from?: string;
                    /** @description Excluded, and widened to a whole minute. Now by default */
                    to?: string;
                    /** @description An IANA time zone; UTC by default */
                    tz?: string;
                    /** @description 24 by default, at most 1440 and one a minute. Widths differ by a minute at most */
                    buckets?: number;
                    /** @description Instead of buckets: the hours or days of tz */
                    interval?: "hour" | "day";
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": {
                            [key: string]: components["schemas"]["Timeseries"];
                        };
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/search/stats/timeseries/by-route": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Each route's totals over time
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: {
                    environment?: string;
                    application?: string;
                    routeId?: string;
                    /** @description Widened to a whole minute. 24 hours before `to` by default */
                    from?: string;
                    /** @description Excluded, and widened to a whole minute. Now by default */
                    to?: string;
                    /** @description An IANA time zone; UTC by default */
                    tz?: string;
                    /** @description 24 by default, at most 1440 and one a minute. Widths differ by a minute at most */
                    buckets?: number;
                    /** @description Instead of buckets: the hours or days of tz */
                    interval?: "hour" | "day";
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": {
                            [key: string]: components["schemas"]["Timeseries"];
                        };
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/search/stats/sla": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * SLA compliance by application or route
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: {
                    environment?: string;
                    application?: string;
                    routeId?: string;
                    /** @description Widened to a whole minute. 24 hours before `to` by default */
                    from?: string;
                    /** @description Excluded, and widened to a whole minute. Now by default */
                    to?: string;
                    /** @description An IANA time zone; UTC by default */
                    tz?: string;
                    /** @description By default the one stored for the route or application, else 300 */
                    thresholdMs?: number;
                    groupBy?: "application" | "route";
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": {
                            [key: string]: components["schemas"]["Compliance"];
                        };
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/search/stats/punchcard": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Totals by weekday and hour; the last 7 days by default
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: {
                    environment?: string;
                    application?: string;
                    routeId?: string;
                    /** @description Widened to a whole minute. 24 hours before `to` by default */
                    from?: string;
                    /** @description Excluded, and widened to a whole minute. Now by default */
                    to?: string;
                    /** @description An IANA time zone; UTC by default */
                    tz?: string;
                    /** @description Counts this step's runs instead of executions */
                    processorId?: string;
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["PunchcardCell"][];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/search/errors/top": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The commonest errors
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: {
                    environment?: string;
                    application?: string;
                    routeId?: string;
                    /** @description Widened to a whole minute. 24 hours before `to` by default */
                    from?: string;
                    /** @description Excluded, and widened to a whole minute. Now by default */
                    to?: string;
                    /** @description An IANA time zone; UTC by default */
                    tz?: string;
                    /** @description Counts this step's runs instead of executions */
                    processorId?: string;
                    level?: "execution" | "step";
                    /** @description 20 by default, at most 500 */
                    limit?: number;
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["TopError"][];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/routes/metrics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Totals by route or application
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: {
                    environment?: string;
                    application?: string;
                    routeId?: string;
                    /** @description Widened to a whole minute. 24 hours before `to` by default */
                    from?: string;
                    /** @description Excluded, and widened to a whole minute. Now by default */
                    to?: string;
                    /** @description An IANA time zone; UTC by default */
                    tz?: string;
                    /** @description By default the one stored for the route or application, else 300 */
                    thresholdMs?: number;
                    groupBy?: "route" | "application";
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["RouteMetrics"][];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/routes/metrics/processors": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Totals by step
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: {
                    environment?: string;
                    application?: string;
                    routeId?: string;
                    /** @description Widened to a whole minute. 24 hours before `to` by default */
                    from?: string;
                    /** @description Excluded, and widened to a whole minute. Now by default */
                    to?: string;
                    /** @description An IANA time zone; UTC by default */
                    tz?: string;
                    groupBy?: "id" | "type";
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["StepMetrics"][];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/sla/thresholds": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The stored SLA thresholds
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: never;
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["StoredThreshold"][];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        /**
         * Store the SLA threshold of an application or a route
         * @description Once a token exists, needs the role admin.
         */
        put: {
            parameters: {
                query?: never;
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: {
                content: {
                    "application/json": components["schemas"]["ThresholdInput"];
                };
            };
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["StoredThreshold"];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        post?: never;
        /**
         * Remove a stored SLA threshold
         * @description Once a token exists, needs the role admin.
         */
        delete: {
            parameters: {
                query: {
                    application: string;
                    /** @description Every environment by default */
                    environment?: string;
                    /** @description Every route by default */
                    routeId?: string;
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                204: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content?: never;
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/agents/register": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Register an instance
         * @description Once a token exists, needs the role agent.
         */
        post: {
            parameters: {
                query?: never;
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: {
                content: {
                    "application/json": components["schemas"]["Registration"];
                };
            };
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Registered"];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/agents/{id}/heartbeat": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Say that it lives, and how its routes are
         * @description Once a token exists, needs the role agent.
         */
        post: {
            parameters: {
                query?: never;
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path: {
                    id: string;
                };
                cookie?: never;
            };
            requestBody?: {
                content: {
                    "application/json": components["schemas"]["Heartbeat"];
                };
            };
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Registered"];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/agents/{id}/deregister": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Say that it shuts down
         * @description Once a token exists, needs the role agent.
         */
        post: {
            parameters: {
                query?: never;
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path: {
                    id: string;
                };
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Registered"];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/agents": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The agents and their states
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: {
                    environment?: string;
                    application?: string;
                    status?: "LIVE" | "STALE" | "DEAD" | "SHUTDOWN";
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Agent"][];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/agents/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Changes of state, newest first
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: {
                    environment?: string;
                    application?: string;
                    instanceId?: string;
                    from?: string;
                    to?: string;
                    /** @description 100 by default, at most 1000 */
                    limit?: number;
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["AgentEvent"][];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/agents/{id}/metrics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * An instance's metrics over time
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: {
                    /** @description Between commas; every metric by default */
                    names?: string;
                    /** @description Widened to a whole minute. 24 hours before `to` by default */
                    from?: string;
                    /** @description Excluded, and widened to a whole minute. Now by default */
                    to?: string;
                    /** @description An IANA time zone; UTC by default */
                    tz?: string;
                    /** @description 24 by default, at most 1440 and one a minute. Widths differ by a minute at most */
                    buckets?: number;
                    /** @description Instead of buckets: the hours or days of tz */
                    interval?: "hour" | "day";
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path: {
                    id: string;
                };
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["MetricSeries"];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/diagrams": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The versions of routes' diagrams, newest first
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: {
                    environment?: string;
                    application?: string;
                    routeId?: string;
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["DiagramVersion"][];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/diagrams/{hash}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * One diagram
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: never;
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path: {
                    hash: string;
                };
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Diagram"];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/catalog": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Applications and their routes
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: {
                    environment?: string;
                    application?: string;
                    routeId?: string;
                    /** @description Widened to a whole minute. 24 hours before `to` by default */
                    from?: string;
                    /** @description Excluded, and widened to a whole minute. Now by default */
                    to?: string;
                    /** @description An IANA time zone; UTC by default */
                    tz?: string;
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["CatalogApplication"][];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/routes/catalog": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The same routes as one list
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: {
                    environment?: string;
                    application?: string;
                    routeId?: string;
                    /** @description Widened to a whole minute. 24 hours before `to` by default */
                    from?: string;
                    /** @description Excluded, and widened to a whole minute. Now by default */
                    to?: string;
                    /** @description An IANA time zone; UTC by default */
                    tz?: string;
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["FlatRoute"][];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/catalog/{application}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Delete all that an application has sent so far
         * @description Once a token exists, needs the role admin.
         */
        delete: {
            parameters: {
                query?: {
                    /** @description Needed if the application exists in several */
                    environment?: string;
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path: {
                    application: string;
                };
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                204: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content?: never;
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/data/cdr": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Store cdr: one, an array or JSON lines
         * @description Once a token exists, needs the role agent.
         */
        post: {
            parameters: {
                query?: never;
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: {
                content: {
                    "application/json": components["schemas"]["CallRecordInput"] | components["schemas"]["CallRecordInput"][];
                };
            };
            responses: {
                /** @description Success */
                202: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Receipt"];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/cdr/reports/traffic": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Sessions, minutes and bytes over time, by service and radio type
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: {
                    serviceType?: string;
                    radioAccessType?: string;
                    cellId?: string;
                    /** @description CSV has the rows of `data`; a history's has every page */
                    format?: "json" | "csv";
                    /** @description Widened to a whole minute. 24 hours before `to` by default */
                    from?: string;
                    /** @description Excluded, and widened to a whole minute. Now by default */
                    to?: string;
                    /** @description An IANA time zone; UTC by default */
                    tz?: string;
                    /** @description 24 by default, at most 1440 and one a minute. Widths differ by a minute at most */
                    buckets?: number;
                    /** @description Instead of buckets: the hours or days of tz */
                    interval?: "hour" | "day";
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["TrafficReport"];
                        "text/csv": unknown;
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/cdr/reports/cells": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The busiest cells
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: {
                    serviceType?: string;
                    radioAccessType?: string;
                    cellId?: string;
                    /** @description CSV has the rows of `data`; a history's has every page */
                    format?: "json" | "csv";
                    /** @description Widened to a whole minute. 24 hours before `to` by default */
                    from?: string;
                    /** @description Excluded, and widened to a whole minute. Now by default */
                    to?: string;
                    /** @description An IANA time zone; UTC by default */
                    tz?: string;
                    sort?: "sessions" | "minutes" | "bytes";
                    /** @description 20 by default, at most 100000 */
                    limit?: number;
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["CellReport"];
                        "text/csv": unknown;
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/cdr/reports/subscribers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The top subscribers, as callers
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: {
                    serviceType?: string;
                    radioAccessType?: string;
                    cellId?: string;
                    /** @description CSV has the rows of `data`; a history's has every page */
                    format?: "json" | "csv";
                    /** @description Widened to a whole minute. 24 hours before `to` by default */
                    from?: string;
                    /** @description Excluded, and widened to a whole minute. Now by default */
                    to?: string;
                    /** @description An IANA time zone; UTC by default */
                    tz?: string;
                    sort?: "sessions" | "minutes" | "bytes";
                    /** @description 20 by default, at most 100000 */
                    limit?: number;
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["SubscriberReport"];
                        "text/csv": unknown;
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/cdr/reports/causes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Termination causes
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: {
                    serviceType?: string;
                    radioAccessType?: string;
                    cellId?: string;
                    /** @description CSV has the rows of `data`; a history's has every page */
                    format?: "json" | "csv";
                    /** @description Widened to a whole minute. 24 hours before `to` by default */
                    from?: string;
                    /** @description Excluded, and widened to a whole minute. Now by default */
                    to?: string;
                    /** @description An IANA time zone; UTC by default */
                    tz?: string;
                    sort?: "sessions" | "minutes" | "bytes";
                    /** @description 20 by default, at most 100000 */
                    limit?: number;
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["CauseReport"];
                        "text/csv": unknown;
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/cdr/subscribers/{number}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * One number's records as caller and as callee, newest first
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: {
                    serviceType?: string;
                    radioAccessType?: string;
                    cellId?: string;
                    /** @description CSV has the rows of `data`; a history's has every page */
                    format?: "json" | "csv";
                    /** @description All that is kept, by default */
                    from?: string;
                    /** @description Excluded */
                    to?: string;
                    /** @description 50 by default, at most 500 */
                    limit?: number;
                    /** @description The nextCursor of the page before */
                    cursor?: string;
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path: {
                    number: string;
                };
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["CallHistory"];
                        "text/csv": unknown;
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/cdr/conventions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * How numbers and times are read, and how long records are kept
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: never;
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["CallConventions"];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/cdc/connectors": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Each connector and its tables
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: never;
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Connector"][];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/cdc/connectors/{name}/check": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Test the source's settings, privileges and tables
         * @description Once a token exists, needs the role admin.
         */
        post: {
            parameters: {
                query?: never;
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path: {
                    name: string;
                };
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["SourceCheck"];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/cdc/connectors/{name}/verify": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Compare the copy with its source
         * @description Once a token exists, needs the role admin.
         */
        post: {
            parameters: {
                query?: never;
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path: {
                    name: string;
                };
                cookie?: never;
            };
            requestBody?: {
                content: {
                    "application/json": components["schemas"]["TableChoice"];
                };
            };
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Verification"];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/cdc/connectors/{name}/resync": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Load tables again; the old copy stays readable meanwhile
         * @description Once a token exists, needs the role admin.
         */
        post: {
            parameters: {
                query?: never;
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path: {
                    name: string;
                };
                cookie?: never;
            };
            requestBody?: {
                content: {
                    "application/json": components["schemas"]["TableChoice"];
                };
            };
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Resync"];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/cdc/connectors/{name}/remove": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Stop a connector for good, and set its file aside; its tables stay
         * @description Once a token exists, needs the role admin.
         */
        post: {
            parameters: {
                query?: never;
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path: {
                    name: string;
                };
                cookie?: never;
            };
            requestBody?: {
                content: {
                    "application/json": components["schemas"]["RemovalRequest"];
                };
            };
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Removal"];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/cdc/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Apply Debezium events, one a line, to one table
         * @description Once a token exists, needs the role admin.
         */
        post: {
            parameters: {
                query: {
                    /** @description DATABASE.TABLE */
                    table: string;
                    /** @description Its key columns, between commas */
                    key: string;
                    /** @description NAME=TYPE, for what the events' schema does not say */
                    column?: string[];
                    /** @description The file's name, for the reasons of rejects */
                    origin?: string;
                    firstLine?: number;
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: {
                content: {
                    "text/plain": unknown;
                };
            };
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["ImportAccount"];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/health": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** 200 when records are being stored, else 503 with the same members */
        get: {
            parameters: {
                query?: never;
                header?: never;
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Health"];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/status": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Each feed's counts and lag
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: never;
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Status"];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/metrics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Metrics for Prometheus
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: never;
                header?: never;
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "text/plain": unknown;
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/sql": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Run one read-only query; the answer is ClickHouse's, in the format asked
         * @description Once a token exists, needs the role admin.
         */
        post: {
            parameters: {
                query?: never;
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: {
                content: {
                    "application/json": components["schemas"]["SqlRequest"];
                };
            };
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "*/*": unknown;
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/schema": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Create, migrate and verify the tables of every feed
         * @description Once a token exists, needs the role admin.
         */
        post: {
            parameters: {
                query?: never;
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                204: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content?: never;
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/storage": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Disk use
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: never;
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Storage"];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/rejects": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Rejected records with their reasons, newest first
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: {
                    feed?: string;
                    /** @description 100 by default, at most 1000 */
                    limit?: number;
                };
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Reject"][];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/retention/plan": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * What a shorter retention would delete
         * @description Once a token exists, needs the role admin.
         */
        post: {
            parameters: {
                query?: never;
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: {
                content: {
                    "application/json": components["schemas"]["RetentionRequest"];
                };
            };
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["RetentionChange"][];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/retention/apply": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Shorten the retention, and delete what is older
         * @description Once a token exists, needs the role admin.
         */
        post: {
            parameters: {
                query?: never;
                header: {
                    "X-Cameleer-Protocol-Version": "1";
                };
                path?: never;
                cookie?: never;
            };
            requestBody?: {
                content: {
                    "application/json": components["schemas"]["RetentionRequest"];
                };
            };
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["RetentionChange"][];
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/api-docs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * This document
         * @description Once a token exists, needs the role viewer.
         */
        get: {
            parameters: {
                query?: never;
                header?: never;
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description Success */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": {
                            [key: string]: unknown;
                        };
                    };
                };
                /** @description The cause of the failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Error"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        Error: {
            error: string;
        };
        Window: {
            /**
             * Format: date-time
             * @description Widened to a whole minute. 24 hours before `to` by default
             */
            from?: string;
            /**
             * Format: date-time
             * @description Excluded, and widened to a whole minute. Now by default
             */
            to?: string;
            /** @description An IANA time zone; UTC by default */
            tz?: string;
        };
        BucketQuery: {
            /** @description 24 by default, at most 1440 and one a minute. Widths differ by a minute at most */
            buckets?: number;
            /**
             * @description Instead of buckets: the hours or days of tz
             * @enum {string}
             */
            interval?: "hour" | "day";
        };
        Paging: {
            /** @description 50 by default, at most 500 */
            limit?: number;
            /** @description The nextCursor of the page before */
            cursor?: string;
        };
        RejectedRecord: {
            /** @description The record's place in the request, from 0 */
            index: number;
            reason: string;
        };
        Receipt: {
            /** @description These records are on disk */
            accepted: number;
            rejected: components["schemas"]["RejectedRecord"][];
        };
        ComponentHealth: {
            /** @enum {string} */
            status: "UP" | "DOWN";
            error?: string;
        };
        HealthComponents: {
            clickhouse: components["schemas"]["ComponentHealth"];
            ingestion: components["schemas"]["ComponentHealth"];
        };
        Health: {
            /** @enum {string} */
            status: "UP" | "DOWN";
            /** @description Only for those who may read */
            components?: components["schemas"]["HealthComponents"];
        };
        FeedStatus: {
            name: string;
            /** @description Always the sum of the next four */
            received: number;
            stored: number;
            duplicate: number;
            rejected: number;
            waiting: number;
            lagMs: number;
        };
        Status: {
            feeds: components["schemas"]["FeedStatus"][];
            lastError: string | null;
            damagedBytes: number;
        };
        TableUse: {
            database: string;
            table: string;
            rows: number;
            bytes: number;
            parts: number;
        };
        Storage: {
            tables: components["schemas"]["TableUse"][];
            /** @description Accepted and not yet stored */
            spoolBytes: number;
            /** @description On the data directory's disk */
            freeBytes: number;
        };
        RejectQuery: {
            feed?: string;
            /** @description 100 by default, at most 1000 */
            limit?: number;
        };
        Reject: {
            /** Format: date-time */
            receivedAt: string;
            feed: string;
            position: number;
            code: string;
            reason: string;
            /** @description The start of the record, with secrets masked */
            payload: string;
        };
        SqlRequest: {
            /** @description One read-only statement */
            query: string;
            /** @description Any ClickHouse output format; JSON by default */
            format?: string;
        };
        RetentionRequest: {
            "clickhouse.ttl-days"?: number;
            "clickhouse.stats-ttl-days"?: number;
            "cdr.ttl-days"?: number;
        };
        RetentionChange: {
            table: string;
            fromDays: number;
            toDays: number;
            expiringRows: number;
        };
        Session: {
            /** @enum {string} */
            role: "viewer" | "admin";
            /** @description The token's */
            name: string | null;
            /** @description There are no tokens, so nobody signs in */
            open: boolean;
        };
        TokenRequest: {
            /** @enum {string} */
            role: "agent" | "viewer" | "admin";
            /** @description Who or what holds it */
            name?: string;
            /** @description The only application that an agent may send for */
            application?: string;
        };
        Token: {
            id: string;
            /** @enum {string} */
            role: "agent" | "viewer" | "admin";
            name: string | null;
            application: string | null;
            /** Format: date-time */
            createdAt: string;
            revokedAt: string | null;
        };
        NewToken: {
            id: string;
            /** @enum {string} */
            role: "agent" | "viewer" | "admin";
            name: string | null;
            application: string | null;
            /** Format: date-time */
            createdAt: string;
            revokedAt: string | null;
            /** @description Shown this once */
            token: string;
        };
        Endpoint: {
            method: string;
            path: string;
            /**
             * @description An admin may call all of them
             * @enum {string}
             */
            role: "anyone" | "agent" | "viewer" | "admin";
        };
        Sender: {
            /** @description Also applicationName or application. Defaults to the registered agent's, then to "default" */
            applicationId?: string;
            /** @description Defaults to the registered agent's, then to "default" */
            environmentId?: string;
            /** @description Also agentId */
            instanceId?: string;
        };
        PayloadInput: {
            errorType?: string;
            errorMessage?: string;
            errorStackTrace?: string;
            attributes?: {
                [key: string]: unknown;
            };
            inputBody?: unknown;
            outputBody?: unknown;
            inputHeaders?: {
                [key: string]: unknown;
            };
            outputHeaders?: {
                [key: string]: unknown;
            };
        };
        StepInput: {
            processorId?: string;
            processorType?: string;
            /** @enum {string} */
            status?: "RUNNING" | "COMPLETED" | "FAILED";
            startTime?: string | number;
            endTime?: string | number;
            durationMs?: number;
            iteration?: number;
            seq?: number;
            parentSeq?: number;
            children?: components["schemas"]["StepInput"][];
            errorType?: string;
            errorMessage?: string;
            errorStackTrace?: string;
            attributes?: {
                [key: string]: unknown;
            };
            inputBody?: unknown;
            outputBody?: unknown;
            inputHeaders?: {
                [key: string]: unknown;
            };
            outputHeaders?: {
                [key: string]: unknown;
            };
        };
        ExecutionInput: {
            /** @description Defaults to exchangeId:routeId */
            executionId?: string;
            routeId: string;
            /** @enum {string} */
            status: "RUNNING" | "COMPLETED" | "FAILED";
            startTime: string | number;
            endTime?: string | number;
            durationMs?: number;
            exchangeId?: string;
            correlationId?: string;
            traceId?: string;
            spanId?: string;
            /** @description Also processorExecutions */
            processors?: components["schemas"]["StepInput"][];
            /** @description Also applicationName or application. Defaults to the registered agent's, then to "default" */
            applicationId?: string;
            /** @description Defaults to the registered agent's, then to "default" */
            environmentId?: string;
            /** @description Also agentId */
            instanceId?: string;
            errorType?: string;
            errorMessage?: string;
            errorStackTrace?: string;
            attributes?: {
                [key: string]: unknown;
            };
            inputBody?: unknown;
            outputBody?: unknown;
            inputHeaders?: {
                [key: string]: unknown;
            };
            outputHeaders?: {
                [key: string]: unknown;
            };
        };
        DiagramNode: {
            id: string;
            type?: string;
            label?: string;
            endpointUri?: string;
            children?: components["schemas"]["DiagramNode"][];
        };
        DiagramEdge: {
            source: string;
            target: string;
            label?: string;
            /** @description Wadi's agent sends FLOW, BRANCH or ERROR */
            edgeType?: string;
        };
        DiagramInput: {
            routeId: string;
            nodes?: components["schemas"]["DiagramNode"][];
            edges?: components["schemas"]["DiagramEdge"][];
            /** @description Also applicationName or application. Defaults to the registered agent's, then to "default" */
            applicationId?: string;
            /** @description Defaults to the registered agent's, then to "default" */
            environmentId?: string;
            /** @description Also agentId */
            instanceId?: string;
        };
        MetricInput: {
            metricName: string;
            /** @description Also value */
            metricValue: number;
            /** @description Also timestamp. Defaults to the time of receipt */
            collectedAt?: string | number;
            tags?: {
                [key: string]: unknown;
            };
            /** @description Also applicationName or application. Defaults to the registered agent's, then to "default" */
            applicationId?: string;
            /** @description Defaults to the registered agent's, then to "default" */
            environmentId?: string;
            /** @description Also agentId */
            instanceId?: string;
        };
        LogInput: {
            /** @description Defaults to the time of receipt */
            timestamp?: string | number;
            /** @description INFO by default */
            level?: string;
            loggerName?: string;
            message?: string;
            threadName?: string;
            stackTrace?: string;
            mdc?: {
                [key: string]: unknown;
            };
            exchangeId?: string;
            traceId?: string;
            /** @description Also applicationName or application. Defaults to the registered agent's, then to "default" */
            applicationId?: string;
            /** @description Defaults to the registered agent's, then to "default" */
            environmentId?: string;
            /** @description Also agentId */
            instanceId?: string;
        };
        ApplicationScope: {
            environment?: string;
            application?: string;
        };
        Scope: {
            environment?: string;
            application?: string;
            routeId?: string;
        };
        StepScope: {
            /** @description Counts this step's runs instead of executions */
            processorId?: string;
        };
        ExecutionFilter: {
            environment?: string;
            application?: string;
            routeId?: string;
            /** Format: date-time */
            timeFrom?: string;
            /**
             * Format: date-time
             * @description Excluded
             */
            timeTo?: string;
            /** @description Any of RUNNING, COMPLETED, FAILED, ABANDONED and INCOMPLETE, between commas */
            status?: string;
            instanceId?: string;
            correlationId?: string;
            /** @description A whole execution, exchange, correlation or trace id */
            id?: string;
            /** @description As the top errors name it */
            errorType?: string;
            /** @description Executions that ran this step */
            processorId?: string;
            durationMin?: number;
            durationMax?: number;
            /** @description key:value, of the execution or one of its steps */
            attr?: string[];
            /** @description Whole words in bodies, header and attribute values and errors. Indexed */
            word?: string;
            /** @description A substring of ids, attribute values, bodies, headers or errors */
            text?: string;
            textInBody?: string;
            textInHeaders?: string;
            textInErrors?: string;
            /** @enum {string} */
            sort?: "newest" | "oldest" | "slowest" | "fastest";
        };
        ExecutionSearch: {
            environment?: string;
            application?: string;
            routeId?: string;
            /** Format: date-time */
            timeFrom?: string;
            /**
             * Format: date-time
             * @description Excluded
             */
            timeTo?: string;
            /** @description Any of RUNNING, COMPLETED, FAILED, ABANDONED and INCOMPLETE, between commas */
            status?: string;
            instanceId?: string;
            correlationId?: string;
            /** @description A whole execution, exchange, correlation or trace id */
            id?: string;
            /** @description As the top errors name it */
            errorType?: string;
            /** @description Executions that ran this step */
            processorId?: string;
            durationMin?: number;
            durationMax?: number;
            /** @description key:value, of the execution or one of its steps */
            attr?: string[];
            /** @description Whole words in bodies, header and attribute values and errors. Indexed */
            word?: string;
            /** @description A substring of ids, attribute values, bodies, headers or errors */
            text?: string;
            textInBody?: string;
            textInHeaders?: string;
            textInErrors?: string;
            /** @enum {string} */
            sort?: "newest" | "oldest" | "slowest" | "fastest";
            /** @description 50 by default, at most 500 */
            limit?: number;
            /** @description The nextCursor of the page before */
            cursor?: string;
        };
        ExportQuery: {
            /** @enum {string} */
            format?: "csv" | "jsonl";
            /** @description Every match by default */
            limit?: number;
        };
        Match: {
            /** @description Such as inputBody, errorMessage or inputHeaders */
            field: string;
            /** @description The step that matched; null for the execution itself */
            seq: number | null;
            processorId: string | null;
            before: string;
            /** @description What matched, as it is stored */
            text: string;
            after: string;
        };
        ExecutionSummary: {
            executionId: string;
            exchangeId: string | null;
            correlationId: string | null;
            traceId: string | null;
            environmentId: string;
            applicationId: string;
            routeId: string;
            instanceId: string | null;
            /** @enum {string} */
            status: "RUNNING" | "COMPLETED" | "FAILED" | "ABANDONED" | "INCOMPLETE";
            /** Format: date-time */
            startTime: string;
            endTime: string | null;
            durationMs: number | null;
            errorType: string | null;
            errorMessage: string | null;
            attributes: {
                [key: string]: string;
            };
            /** @description Given by a word or text search */
            match?: components["schemas"]["Match"];
        };
        ExecutionPage: {
            data: components["schemas"]["ExecutionSummary"][];
            nextCursor: string | null;
        };
        SuggestionQuery: {
            environment?: string;
            application?: string;
            routeId?: string;
            /** Format: date-time */
            timeFrom?: string;
            /** Format: date-time */
            timeTo?: string;
            prefix?: string;
            /** @description 20 by default, at most 500 */
            limit?: number;
        };
        AttributeKey: {
            key: string;
        };
        ExecutionChoice: {
            environment?: string;
            application?: string;
            routeId?: string;
            /**
             * Format: date-time
             * @description With the filters, picks among executions that share the id
             */
            startTime?: string;
        };
        StepQuery: {
            stepOffset?: number;
            /** @description 1000 by default, at most 10000 */
            stepLimit?: number;
            /**
             * @description Only steps of this status
             * @enum {string}
             */
            stepStatus?: "RUNNING" | "COMPLETED" | "FAILED";
            /** @description Only runs of this step */
            processorId?: string;
        };
        Step: {
            seq: number;
            /** @description The stepOffset that leads to it without a filter */
            index: number;
            /** @description The stepOffset that leads to it among the runs of its processorId */
            run: number;
            parentSeq: number | null;
            processorId: string | null;
            processorType: string | null;
            /** @enum {string} */
            status: "RUNNING" | "COMPLETED" | "FAILED";
            startTime: string | null;
            endTime: string | null;
            durationMs: number | null;
            iteration: number | null;
            /** @description False for a step that is here only as the parent of one on the page. It has no payload */
            onPage: boolean;
            errorType?: string | null;
            errorMessage?: string | null;
            errorStackTrace?: string | null;
            attributes?: {
                [key: string]: string;
            };
            inputBody?: string | null;
            outputBody?: string | null;
            inputHeaders?: {
                [key: string]: string;
            };
            outputHeaders?: {
                [key: string]: string;
            };
            children: components["schemas"]["Step"][];
        };
        StepTotal: {
            processorId: string;
            count: number;
            failedCount: number;
            totalDurationMs: number;
        };
        Execution: {
            executionId: string;
            exchangeId: string | null;
            correlationId: string | null;
            traceId: string | null;
            environmentId: string;
            applicationId: string;
            routeId: string;
            instanceId: string | null;
            /** @enum {string} */
            status: "RUNNING" | "COMPLETED" | "FAILED" | "ABANDONED" | "INCOMPLETE";
            /** Format: date-time */
            startTime: string;
            endTime: string | null;
            durationMs: number | null;
            errorType: string | null;
            errorMessage: string | null;
            attributes: {
                [key: string]: string;
            };
            /** @description Given by a word or text search */
            match?: components["schemas"]["Match"];
            spanId: string | null;
            errorStackTrace: string | null;
            inputBody: string | null;
            outputBody: string | null;
            inputHeaders: {
                [key: string]: string;
            };
            outputHeaders: {
                [key: string]: string;
            };
            diagramContentHash: string | null;
            /** @description One page of the steps, taken depth first */
            processors: components["schemas"]["Step"][];
            stepCount: number;
            failedStepCount: number;
            nextStepOffset: number | null;
            /** @description Over all pages */
            stepTotals: components["schemas"]["StepTotal"][];
        };
        Threshold: {
            /** @description By default the one stored for the route or application, else 300 */
            thresholdMs?: number;
        };
        Totals: {
            totalCount: number;
            failedCount: number;
            activeCount: number;
            avgDurationMs: number | null;
        };
        Stats: {
            totalCount: number;
            failedCount: number;
            activeCount: number;
            avgDurationMs: number | null;
            abandonedCount: number;
            maxDurationMs: number | null;
            p50LatencyMs: number | null;
            p95LatencyMs: number | null;
            p99LatencyMs: number | null;
            prevTotalCount: number;
            prevFailedCount: number;
            prevAvgDurationMs: number | null;
            prevP99LatencyMs: number | null;
            prevSlaCompliance: number | null;
            totalToday: number;
            activeErrorTypes: number;
            /** @description A percentage */
            slaCompliance: number | null;
            /** @description The members that are null because the raw data that they need has expired */
            unavailable: string[];
        };
        Bucket: {
            /** Format: date-time */
            time: string;
            /** Format: date-time */
            end: string;
            totalCount: number;
            failedCount: number;
            activeCount: number;
            avgDurationMs: number | null;
            p50DurationMs: number | null;
            p95DurationMs: number | null;
            p99DurationMs: number | null;
        };
        Timeseries: {
            buckets: components["schemas"]["Bucket"][];
        };
        Grouping: {
            /** @enum {string} */
            groupBy?: "application" | "route";
        };
        Compliance: {
            /** @description Null if the raw data that it needs has expired */
            compliant: number | null;
            /** @description Finished executions */
            total: number;
        };
        PunchcardCell: {
            /** @description 0 is Sunday */
            weekday: number;
            hour: number;
            totalCount: number;
            failedCount: number;
        };
        ErrorQuery: {
            /** @enum {string} */
            level?: "execution" | "step";
            /** @description 20 by default, at most 500 */
            limit?: number;
        };
        TopError: {
            errorType: string;
            environmentId: string;
            applicationId: string;
            routeId: string;
            processorId: string | null;
            count: number;
            /** @description Errors a minute over the window's last 5 minutes */
            velocity: number;
            /** @enum {string} */
            trend: "rising" | "falling" | "stable";
            /** Format: date-time */
            lastSeen: string;
        };
        RouteGrouping: {
            /** @enum {string} */
            groupBy?: "route" | "application";
        };
        RouteMetrics: {
            environmentId: string;
            applicationId: string;
            routeId: string | null;
            totalCount: number;
            failedCount: number;
            activeCount: number;
            avgDurationMs: number | null;
            p99DurationMs: number | null;
            slaCompliance: number | null;
        };
        StepGrouping: {
            /** @enum {string} */
            groupBy?: "id" | "type";
        };
        StepMetrics: {
            /** @description This and the next three are null when grouped by type */
            environmentId: string | null;
            applicationId: string | null;
            routeId: string | null;
            processorId: string | null;
            processorType: string | null;
            totalCount: number;
            failedCount: number;
            avgDurationMs: number | null;
            p99DurationMs: number | null;
        };
        ThresholdScope: {
            application: string;
            /** @description Every environment by default */
            environment?: string;
            /** @description Every route by default */
            routeId?: string;
        };
        ThresholdInput: {
            application: string;
            /** @description Every environment by default */
            environment?: string;
            /** @description Every route by default */
            routeId?: string;
            thresholdMs: number;
        };
        StoredThreshold: {
            environment: string | null;
            application: string;
            routeId: string | null;
            thresholdMs: number;
        };
        CatalogRoute: {
            routeId: string;
            exchangeCount: number | null;
            failedCount: number | null;
            /** @description Started, Stopped or Suspended; null without a live agent */
            routeState: string | null;
            firstSeen: string | null;
            lastSeen: string | null;
        };
        CatalogApplication: {
            slug: string;
            environment: string;
            /**
             * @description That of its best agent; offline without one
             * @enum {string}
             */
            health: "live" | "stale" | "dead" | "offline";
            /** @description Live and stale ones */
            agentCount: number;
            exchangeCount: number | null;
            failedCount: number | null;
            routes: components["schemas"]["CatalogRoute"][];
            /** @description ClickHouse is away, so this comes from live agents alone */
            partial: boolean;
        };
        FlatRoute: {
            applicationId: string;
            environment: string;
            routeId: string;
            exchangeCount: number | null;
            failedCount: number | null;
            /** @description Started, Stopped or Suspended; null without a live agent */
            routeState: string | null;
            firstSeen: string | null;
            lastSeen: string | null;
            partial: boolean;
        };
        Environment: {
            /** @description Needed if the application exists in several */
            environment?: string;
        };
        DiagramVersion: {
            contentHash: string;
            environmentId: string;
            applicationId: string;
            routeId: string;
            /** Format: date-time */
            firstSeen: string;
            /** Format: date-time */
            lastSeen: string;
            instanceIds: string[];
            /** @description That of its first node */
            endpointUri: string | null;
        };
        Diagram: {
            contentHash: string;
            routeId: string;
            nodes: components["schemas"]["DiagramNode"][];
            edges: components["schemas"]["DiagramEdge"][];
        };
        Registration: {
            /** @description Also agentId */
            instanceId: string;
            applicationId?: string;
            environmentId?: string;
            version?: string;
            routeIds?: string[];
            /** @description When its process started. A later one ends the process that had this id before */
            startedAt?: string | number;
        };
        Registered: {
            instanceId: string;
            heartbeatIntervalMs: number;
        };
        Heartbeat: {
            /** @description Started, Stopped or Suspended, by route id */
            routeStates?: {
                [key: string]: string;
            };
            /** @description Registers an unknown agent again */
            applicationId?: string;
            environmentId?: string;
        };
        AgentQuery: {
            environment?: string;
            application?: string;
            /** @enum {string} */
            status?: "LIVE" | "STALE" | "DEAD" | "SHUTDOWN";
        };
        Agent: {
            instanceId: string;
            applicationId: string;
            environmentId: string;
            version: string | null;
            /** @enum {string} */
            status: "LIVE" | "STALE" | "DEAD" | "SHUTDOWN";
            routeIds: string[];
            routeStates: {
                [key: string]: string;
            };
            /** Format: date-time */
            registeredAt: string;
            /** Format: date-time */
            lastHeartbeat: string;
        };
        EventQuery: {
            environment?: string;
            application?: string;
            instanceId?: string;
            /** Format: date-time */
            from?: string;
            /** Format: date-time */
            to?: string;
            /** @description 100 by default, at most 1000 */
            limit?: number;
        };
        AgentEvent: {
            /** Format: date-time */
            timestamp: string;
            instanceId: string;
            applicationId: string;
            environmentId: string;
            /** @enum {string} */
            eventType: "REGISTERED" | "WENT_STALE" | "WENT_DEAD" | "RECOVERED" | "DEREGISTERED" | "ROUTE_STATE_CHANGED";
            /**
             * @description The agent's, after the event
             * @enum {string}
             */
            status: "LIVE" | "STALE" | "DEAD" | "SHUTDOWN";
            detail: string | null;
        };
        MetricQuery: {
            /** @description Between commas; every metric by default */
            names?: string;
        };
        MetricPoint: {
            /** Format: date-time */
            time: string;
            /** @description The bucket's average */
            value: number | null;
        };
        MetricSeries: {
            metrics: {
                [key: string]: components["schemas"]["MetricPoint"][];
            };
        };
        LogQuery: {
            environment?: string;
            application?: string;
            /** @description 50 by default, at most 500 */
            limit?: number;
            /** @description The nextCursor of the page before */
            cursor?: string;
            /** @description Levels between commas */
            level?: string;
            exchangeId?: string;
            traceId?: string;
            instanceId?: string;
            /** @description A substring of the message, logger name or stack trace */
            q?: string;
            /**
             * Format: date-time
             * @description Also timeFrom
             */
            from?: string;
            /**
             * Format: date-time
             * @description Also timeTo. Excluded
             */
            to?: string;
        };
        Log: {
            /** Format: date-time */
            timestamp: string;
            level: string;
            loggerName: string | null;
            message: string | null;
            threadName: string | null;
            stackTrace: string | null;
            mdc: {
                [key: string]: string;
            };
            exchangeId: string | null;
            traceId: string | null;
            environmentId: string;
            applicationId: string;
            instanceId: string | null;
        };
        LogPage: {
            data: components["schemas"]["Log"][];
            nextCursor: string | null;
        };
        OtlpStatus: {
            message: string;
        };
        CallRecordInput: {
            /** @description The source's id. A record is stored once, however often it is sent */
            raw_id: string;
            /** @description The subscriber, who counts as the caller. Stored as E.164 */
            msisdn: string;
            /** @description VOICE, SMS, MMS or DATA, in any letter case */
            service_type: string;
            /** @description ISO 8601, a local time in cdr.timezone, or an epoch time */
            session_start_time: string | number;
            imsi?: string;
            imei?: string;
            called_number?: string;
            direction?: string;
            /** @description GSM, UMTS, LTE, NR and the like are stored as 2G to 5G */
            radio_access_type?: string;
            cell_id?: string | number;
            session_end_time?: string | number;
            /** @description This and the end time give each other */
            duration_seconds?: number;
            bytes_uplink?: number;
            bytes_downlink?: number;
            source_ip?: string;
            termination_cause?: string;
        };
        CallConventions: {
            region: string;
            timezone: string;
            dateFormat: string;
            retentionDays: number;
        };
        CallFilter: {
            serviceType?: string;
            radioAccessType?: string;
            cellId?: string;
            /**
             * @description CSV has the rows of `data`; a history's has every page
             * @enum {string}
             */
            format?: "json" | "csv";
        };
        CallRanking: {
            /** @enum {string} */
            sort?: "sessions" | "minutes" | "bytes";
            /** @description 20 by default, at most 100000 */
            limit?: number;
        };
        HistoryQuery: {
            /**
             * Format: date-time
             * @description All that is kept, by default
             */
            from?: string;
            /**
             * Format: date-time
             * @description Excluded
             */
            to?: string;
        };
        CallTotals: {
            sessions: number;
            minutes: number;
            bytesUplink: number;
            bytesDownlink: number;
        };
        TrafficRow: {
            /**
             * Format: date-time
             * @description The start of the bucket in which these sessions began
             */
            time: string;
            serviceType: string;
            radioAccessType: string;
            sessions: number;
            minutes: number;
            bytesUplink: number;
            bytesDownlink: number;
        };
        TrafficReport: {
            /** @description Where each bucket begins, and where the last one ends */
            edges: string[];
            /** @description Only the combinations that have sessions */
            data: components["schemas"]["TrafficRow"][];
        };
        CellRow: {
            cellId: string;
            sessions: number;
            minutes: number;
            bytesUplink: number;
            bytesDownlink: number;
        };
        CellReport: {
            data: components["schemas"]["CellRow"][];
        };
        SubscriberRow: {
            msisdn: string;
            sessions: number;
            minutes: number;
            bytesUplink: number;
            bytesDownlink: number;
        };
        SubscriberReport: {
            data: components["schemas"]["SubscriberRow"][];
        };
        CauseRow: {
            terminationCause: string;
            sessions: number;
            minutes: number;
            bytesUplink: number;
            bytesDownlink: number;
        };
        CauseReport: {
            data: components["schemas"]["CauseRow"][];
        };
        Call: {
            /** @enum {string} */
            role: "caller" | "callee";
            rawId: string;
            msisdn: string;
            calledNumber: string;
            serviceType: string;
            radioAccessType: string;
            cellId: string;
            direction: string;
            /** Format: date-time */
            startTime: string;
            /** Format: date-time */
            endTime: string;
            durationSeconds: number;
            bytesUplink: number;
            bytesDownlink: number;
            imsi: string;
            imei: string;
            /** @description As it was given; empty if it was not */
            sourceIp: string;
            terminationCause: string;
        };
        CallHistory: {
            /** @description As it was searched for, after normalising */
            number: string;
            data: components["schemas"]["Call"][];
            nextCursor: string | null;
        };
        MirroredTable: {
            /** @description schema.table, or a topic that is refused */
            source: string;
            /** @description Its name in the connector's database */
            view: string | null;
            /** @enum {string} */
            state: "loading" | "live" | "needs-resync" | "halted";
            /** @description The count of a large table may be some minutes old */
            rows: number | null;
            /** @description From commit to stored, of its last change */
            lagMs: number;
            lastChangeAt: string | null;
            /** @description Of its last load */
            loadedRows: number;
            /** @description The source's estimate */
            expectedRows: number | null;
            /** @description Values that ClickHouse cannot hold, stored as the nearest */
            standIns: number;
            error: string | null;
        };
        Connector: {
            name: string;
            /** @enum {string} */
            mode: "kafka" | "direct";
            database: string;
            /** @enum {string} */
            state: "starting" | "running" | "retrying" | "stopped" | "failed" | "removed" | "elsewhere";
            error: string | null;
            /** @description As Kafka Connect tells it */
            connectState: string | null;
            /** @description Kafka messages not yet stored */
            waiting: number;
            lagMs: number;
            /** @description Its PostgreSQL replication slot */
            slot: string | null;
            /** @description The log that PostgreSQL keeps for the slot */
            retainedWalBytes: number | null;
            confirmedLsn: string | null;
            tables: components["schemas"]["MirroredTable"][];
        };
        Finding: {
            problem: string;
            /** @description SQL for the source's administrator */
            remedy: string;
        };
        SourceCheck: {
            findings: components["schemas"]["Finding"][];
        };
        TableChoice: {
            /** @description schema.table, or its view's name. All tables by default */
            table?: string;
        };
        DifferingKey: {
            key: {
                [key: string]: unknown;
            };
            /**
             * @description What is wrong in the copy
             * @enum {string}
             */
            kind: "missing" | "extra" | "changed";
        };
        VerifiedTable: {
            source: string;
            rows: number;
            differences: number;
            /** @description So many ranges differ that not all were looked into */
            mayHaveMore: boolean;
            /** @description The first 100 */
            keys: components["schemas"]["DifferingKey"][];
            /** @description These changed too fast to be compared */
            busyKeys: number;
            skippedColumns: string[];
            /** @description Why it was not compared */
            error: string | null;
        };
        Verification: {
            tables: components["schemas"]["VerifiedTable"][];
            /** @description The connector did not catch up, so differences may be changes that are still to come */
            isBehind: boolean;
        };
        Resync: {
            tables: string[];
        };
        RemovalRequest: {
            dropSlot?: boolean;
        };
        Removal: {
            /** @description The connector's PostgreSQL replication slot */
            slot: string | null;
            dropped: boolean;
        };
        EventImport: {
            /** @description DATABASE.TABLE */
            table: string;
            /** @description Its key columns, between commas */
            key: string;
            /** @description NAME=TYPE, for what the events' schema does not say */
            column?: string[];
            /** @description The file's name, for the reasons of rejects */
            origin?: string;
            firstLine?: number;
        };
        ImportAccount: {
            applied: number;
            /** @description Tombstones and known replays */
            skipped: number;
            rejected: number;
            /** @description Of the first 100 rejects */
            reasons: string[];
            /** @description Why the table may differ from its source */
            warning: string | null;
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export type operations = Record<string, never>;
