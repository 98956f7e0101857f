# The made-up shop behind `wadi serve --demo`. A step that sends to a route's `from` runs that route.
# ms: the usual duration. fails: how often, outside an incident. chance: of taking a branch. times: at most.

- application: order-service
  instances: 2
  routes:
    - id: receive-order
      from: platform-http:/orders
      share: 1
      steps:
        - { type: unmarshal, label: JSON, ms: 2 }
        - { type: to, uri: "direct:validate-order" }
        - { type: bean, label: applyDiscounts, ms: 6, state: priced }
        - type: split
          label: order.items
          times: 4
          steps:
            - { type: to, uri: "http://inventory/reservations" }
        - type: choice
          steps:
            - type: when
              label: payment is card
              chance: 0.75
              steps:
                - { type: setHeader, label: Idempotency-Key }
                - { type: to, uri: "http://payments/charges", state: paid }
            - type: otherwise
              steps:
                - { type: bean, label: issueInvoice, ms: 14, state: invoiced }
        - { type: to, uri: "kafka:orders.accepted", ms: 5, state: accepted }
    - id: validate-order
      from: direct:validate-order
      steps:
        - type: validate
          label: order schema
          ms: 1
          fails: 0.006
          error: org.apache.camel.ValidationException
          message: Missing field 'shipping.postcode'
        - { type: enrich, uri: "sql:select * from customers", ms: 9, state: validated }
    - id: cancel-order
      from: platform-http:/cancellations
      share: 0.06
      steps:
        - { type: unmarshal, label: JSON, ms: 2 }
        - { type: to, uri: "sql:update orders", ms: 11, state: cancelled }
        - { type: log, label: order cancelled }
    - id: yearly-archive
      from: cron:archive
      steps:
        - { type: to, uri: "aws2-s3:order-archive" }

- application: inventory-service
  instances: 1
  routes:
    - id: reserve-stock
      from: http://inventory/reservations
      steps:
        - type: to
          uri: "sql:update stock"
          ms: 12
          fails: 0.001
          error: java.sql.SQLTransientConnectionException
          message: Connection is not available, request timed out after 250ms
        - type: filter
          label: stock below minimum
          chance: 0.1
          steps:
            - { type: to, uri: "jms:queue:reorders", ms: 7 }
        - { type: marshal, label: JSON, ms: 1 }

- application: payment-service
  instances: 2
  routes:
    - id: charge-card
      from: http://payments/charges
      steps:
        - { type: bean, label: scoreRisk, ms: 18 }
        - type: to
          uri: "https://gateway.example.com/charges"
          ms: 85
          fails: 0.012
          incidents: true
          error: java.net.SocketTimeoutException
          message: Read timed out
          state: charged
        - { type: to, uri: "sql:insert into ledger", ms: 6 }

- application: shipping-service
  instances: 1
  routes:
    - id: prepare-shipment
      from: kafka:orders.accepted
      steps:
        - { type: bean, label: chooseCarrier, ms: 4 }
        - type: multicast
          steps:
            - type: to
              uri: "https://carrier.example.com/labels"
              ms: 120
              fails: 0.004
              error: org.apache.camel.http.base.HttpOperationFailedException
              message: "HTTP operation failed with statusCode: 502"
              state: labelled
            - { type: to, uri: "smtp://mail.example.com", ms: 30 }
        - { type: log, label: shipment prepared }
